"""Write, bring in and rearrange the codebook."""
