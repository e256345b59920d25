"""cjcrf"""
