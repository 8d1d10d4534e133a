"""The pages in headless Chromium, served and from disk. These tests are a package so that they share one browser."""
