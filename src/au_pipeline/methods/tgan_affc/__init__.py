"""tgan_affc"""
