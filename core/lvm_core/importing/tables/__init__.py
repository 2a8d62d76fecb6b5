"""The units, codes and coders of an imported table."""
