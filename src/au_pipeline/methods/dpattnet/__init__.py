"""dpattnet"""
