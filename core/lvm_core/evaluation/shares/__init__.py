"""The share of units with one category in each of some groups: counted, calibrated or audited."""
