"""What the headings of tables mean, for their tooltips."""

MEANINGS = {
    "Precision": "Of the codes that the model gave, the share that the coder gave too.",
    "Recall": "Of the codes that the coder gave, the share that the model found.",
    "F1": "Precision and recall in one figure, from 0 to 1. It is high only if both are.",
    "Micro-F1": "F1 over all codes together, so that common categories weigh more.",
    "Macro-F1": "The average of the categories’ F1, so that each weighs the same.",
    "Support": "How often the coder gave this code.",
    "Hits": "Codes that both the model and the coder gave.",
    "False alarms": "Codes that only the model gave.",
    "Misses": "Codes that only the coder gave.",
    "Coders differ": "Texts on which the human coders differ.",
    "Disputed errors": "Errors against the first coder in which the model agrees with another.",
    "n": "Texts that at least two coders read.",
    "Prevalence": "How common the code is among these texts.",
    "Kappa": "Cohen’s kappa: agreement beyond chance. 1 is perfect, and 0 is what chance would give.",
    "Alpha": "Krippendorff’s alpha: like kappa, for any number of coders and any overlap.",
    "Raw": "The share of texts on which the coders agree. Rare codes make it look high.",
    "Positive": "If one coder gave the code, the chance that another did.",
    "Human F1": "The second coder’s codes, scored against the first coder’s.",
    "Model F1": "The model’s codes, scored against the first coder’s on the same texts.",
    "From the definition": "The chance that this word carries the category, from the codebook alone.",
    "By itself": "The chance that this word carries the category, whatever stands around it.",
    "Word before": "The word that the model read just before. It may have skipped stop words.",
    "As a pair": "The chance that this word carries the category, given the word before.",
    **{
        f"In the {unit}": f"The chance that this word carries the category, given the rest of the {unit} too."
        for unit in ("sentence", "paragraph", "turn", "answer", "document")
    },
    "Strength": "The chance that the word carries the category, averaged over your documents.",
    "Held-out precision": "Of the hand-coded texts in which it was a trigger, the share with the code.",
    "Fixed": "Texts that the model coded wrongly before, and rightly now.",
    "Broken": "Texts that the model coded rightly before, and wrongly now.",
}
