"""Gather the lists of function words from Lucene's analysers and from Stopwords ISO.

Run it as `python tools/build_function_words.py LUCENE_JAR...`, after `pip install stopwordsiso`. Saved models
depend on the lists, so a change to any of them needs a new edition of the rules for reading text.
"""

import json
import re
import sys
import zipfile
from pathlib import Path

import stopwordsiso

from lvm_core.text.languages import LANGUAGES
from lvm_core.text.words import find_words, normalise

OUT = Path(__file__).parents[1] / "resources" / "lvm_resources" / "languages" / "function-words-2.json"
LUCENE_CODES = {"cs": "cz"}
MISSING = {"de": ["dass"]}
"""Spellings that are newer than the lists."""
NEGATIONS = {
    "af": "nie",
    "ar": "لا لم لن ليس غير",
    "bg": "не нито без никой",
    "bn": "না নয় নেই নাই",
    "ca": "no ni sense contra",
    "cs": "ne není nejsou ani bez proti",
    "da": "ikke mod",
    "de": "nicht nichts kein keine keinem keinen keiner keines ohne gegen",
    "el": "δεν δε μη μην",
    "es": "no ni nada sin contra",
    "et": "ei ega mitte",
    "eu": "ez",
    "fa": "نه نیست نيست بدون",
    "fi": "ei en et emme ette eivät",
    "fr": "ne pas n sans",
    "ga": "ní nach níor gan",
    "gl": "non nin",
    "he": "לא אין בלי נגד",
    "hi": "न ना नहीं",
    "hr": "ne nije nisu ni",
    "hu": "nem ne sem nincs semmi nélkül ellen",
    "id": "tidak tak bukan belum jangan tanpa",
    "it": "non contro",
    "ja": "ない なかっ なく ず",
    "ko": "아니 없다",
    "lt": "ne be",
    "lv": "ne nav bez pret",
    "ms": "tidak bukan tanpa",
    "nl": "niet niets geen zonder tegen",
    "no": "ikke ikkje ingen ingi inkje uten mot",
    "pl": "nie nic ani bez nigdy",
    "pt": "não nem sem",
    "ro": "nu nici fără",
    "ru": "не нет ни без никогда ничего нельзя",
    "sk": "nie ani bez nič proti",
    "sl": "ne ni brez nikoli",
    "sv": "inte icke ingen ej utan mot",
    "sw": "bila",
    "th": "ไม่",
    "tl": "hindi walang laban",
    "tr": "değil hiç",
    "uk": "не ні без",
    "ur": "نہیں نہ",
    "vi": "không chưa chẳng",
    "zh": "不 不是 没有 无 非 别",
}
"""Left out of the lists, since they change what the next word says."""


def main(jars):
    lucene = {}
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if match := re.search(r"/(\w+)(?:_stop|/stopwords)\.txt$", name):
                    lucene[match[1]] = re.sub(r"[#|].*", "", archive.read(name).decode("utf-8-sig")).split()
    lists = {}
    for code, language in LANGUAGES.items():
        own = lucene.get(language.name.lower()) or lucene.get(LUCENE_CODES.get(code, code))
        if code != "en" and (listed := own or stopwordsiso.stopwords(code)):
            # An entry of several words could never match.
            words = {
                normalise(word)
                for word in [*listed, *MISSING.get(code, [])]
                if len(find_words([word]).forms) == 1
            }
            lists[code] = " ".join(sorted(words - {*map(normalise, NEGATIONS.get(code, "").split())}))
            print(code, "Lucene" if own else "Stopwords ISO", len(words))
    OUT.write_text(json.dumps(lists, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
