"""Shares by group and by document, and the audit that checks them."""
