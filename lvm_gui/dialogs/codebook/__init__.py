"""Write, bring in and rearrange the codebook."""

from lvm_gui.dialogs.codebook.editor import CodebookDialog as CodebookDialog
