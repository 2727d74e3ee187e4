"""How hard a page is to read. Syllables are counted by a rule of thumb, so a score is approximate."""

import re

_BLOCKS = (
    "p",
    "li",
    "h1",
    "h2",
    "h3",
    "label",
    "legend",
    "td",
    "th",
    "dt",
    "dd",
    "button",
    "title",
    "option",
)


def text_of(element, language):
    """What is read out in that language, with a line for each block."""
    if element.tag in ("script", "svg") or not isinstance(element.tag, str):
        return " ".join(element.xpath(".//text/text() | @aria-label")) if element.tag == "svg" else ""
    if element.get("lang", language) != language or element.get("translate") == "no":
        return ""
    labels = "".join(f"{element.get(each)}\n" for each in ("aria-label", "alt", "title") if element.get(each))
    inner = "".join(text_of(child, language) + (child.tail or "") for child in element)
    return f" {labels}{element.text or ''}{inner}" + ("\n" if element.tag in _BLOCKS else " ")


def sentences_of(text):
    """As lists of words. Labels of under four words are left out, since they would flatter any score."""
    sentences = (re.findall(r"[^\s\d.,:;¿¡()«»“”\"·]+", each) for each in re.split(r"[.?!।\n]", text))
    return [words for words in sentences if len(words) >= 4]


def words_per_sentence(text):
    sentences = sentences_of(text)
    return sum(map(len, sentences)) / len(sentences)


def _syllables_per_word(text, syllables):
    words = [word.lower() for sentence in sentences_of(text) for word in sentence]
    return sum(max(syllables(word), 1) for word in words) / len(words)


def flesch_kincaid_grade(text):
    """For English. An eleven-year-old is in grade 5 or 6."""

    def syllables(word):
        return len(re.findall("[aeiouy]+", re.sub(r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])ed$", "", word)))

    return 0.39 * words_per_sentence(text) + 11.8 * _syllables_per_word(text, syllables) - 15.59


def fernandez_huerta_ease(text):
    """For Spanish. From 70 up is "fairly easy", the level of primary school's last years."""

    def syllables(word):
        return len(re.findall("[íú]|[iuü]*[aeoáéó][iu]?|[iuü]+", word))

    return 206.84 - 60 * _syllables_per_word(text, syllables) - 1.02 * words_per_sentence(text)
