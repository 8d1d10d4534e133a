"""Hunts for policies that understand nothing and still do well."""
