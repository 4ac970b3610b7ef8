//! The words that booking lists use. They are kept in `assets/booking-words.ron`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::Field;
use crate::model::Power;

pub(super) static WORDS: LazyLock<Words> = LazyLock::new(|| {
    ron::from_str(include_str!("../../../assets/booking-words.ron")).expect("the built-in words are valid")
});

#[derive(serde::Deserialize)]
pub(super) struct Words {
    pub headers: BTreeMap<Field, Phrases>,
    pub unit_weights: Phrases,
    pub numberings: Phrases,
    pub qualifiers: Phrases,
    pub count_units: Phrases,
    pub no_figure: Phrases,
    pub totals: Phrases,
    dittos: Phrases,
    powers: BTreeMap<String, Phrases>,
    booked: Phrases,
    cancelled: Phrases,
    doubts: Phrases,
}

/// Each made [`plain`], with its place in the list.
#[derive(serde::Deserialize)]
#[serde(from = "String")]
pub(super) struct Phrases(HashMap<String, usize>);

impl From<String> for Phrases {
    fn from(list: String) -> Self {
        Self(list.split('|').map(plain).zip(0..).collect())
    }
}

impl Phrases {
    /// Of a phrase that is plain already.
    pub fn rank(&self, phrase: &str) -> Option<usize> {
        self.0.get(phrase).copied()
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.contains_key(&plain(text))
    }

    /// The words after the longest phrase that they start with.
    fn rest_after<'a>(&self, words: &'a [String]) -> Option<&'a [String]> {
        (1..=words.len().min(4))
            .rev()
            .find(|&count| self.0.contains_key(&words[..count].concat()))
            .map(|count| &words[count..])
    }

    /// Whether one is a word of the text. In Chinese and Japanese, which have no spaces, it may start or end a word.
    pub fn is_among(&self, text: &str) -> bool {
        let is_joined = |word: &str| self.0.keys().any(|own| word.starts_with(own) || word.ends_with(own));
        words(text).iter().any(|word| self.0.contains_key(word) || word.starts_with(is_east_asian) && is_joined(word))
    }
}

pub(super) fn is_east_asian(letter: char) -> bool {
    letter >= '\u{2E80}'
}

/// Letters and digits only, in lower case and at their ordinary width.
pub(super) fn plain(text: &str) -> String {
    text.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The first hundred letters, as plain words. A word also ends where the script changes.
pub(super) fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.nfkc().take(100).flat_map(char::to_lowercase).collect();
    let is_one_word =
        |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric() && is_east_asian(*a) == is_east_asian(*b);
    letters.chunk_by(is_one_word).filter(|word| word[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// Whether a cell says "as above".
pub(super) fn is_ditto(text: &str) -> bool {
    text.len() < 16 && (["〃", "\"", "''", "”", "″", ",,", "-\"-", "々"].contains(&text) || WORDS.dittos.has(text))
}

/// What a line's status means.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Status {
    Booked,
    Cancelled,
}

impl Status {
    /// `None` if that cannot be told for sure.
    pub(super) fn of(text: &str) -> Option<Self> {
        let words = words(text);
        let lists = [(Self::Booked, &WORDS.booked), (Self::Cancelled, &WORDS.cancelled)];
        let (status, rest) =
            lists.into_iter().find_map(|(status, phrases)| Some((status, phrases.rest_after(&words)?)))?;
        let contrary = if status == Self::Booked { &WORDS.cancelled } else { &WORDS.booked };
        // "Cancelled 5" may be of five units only.
        let is_number = matches!(rest, [word] | [word, _] if word.parse::<u32>().is_ok());
        (!is_number && !rest.iter().any(|word| WORDS.doubts.has(word) || contrary.has(word))).then_some(status)
    }
}

pub(super) fn speaks_of_cancelling(text: &str) -> bool {
    WORDS.cancelled.is_among(text)
}

/// `gas_is_lpg` says what a plain "gas" means, which in America is petrol.
pub(super) fn power(text: &str, gas_is_lpg: bool) -> Result<Option<Power>, String> {
    let named = |phrase: &str| Power::ALL.into_iter().find(|power| WORDS.powers[power.name()].rank(phrase).is_some());
    let word = plain(text);
    // "Electric (BEV)" says one thing twice.
    let by_words =
        || words(text).iter().map(|word| named(word)).collect::<Option<HashSet<_>>>()?.into_iter().exactly_one().ok();
    match named(&word).or_else(by_words) {
        Some(power) => Ok(Some(power)),
        None if word.contains("hybrid") => Ok(Some(Power::Hybrid)),
        None if word == "gas" && gas_is_lpg => Ok(Some(Power::Gas)),
        None if word == "gas" => {
            Err(format!("\"{text}\" could be petrol or LPG; write gasoline, or LPG, CNG or hydrogen"))
        }
        None if matches!(word.as_str(), "" | "na" | "unknown") => Ok(None),
        None => Err(format!("\"{text}\" is no known power type; use ICE, BEV, hybrid, LPG or none")),
    }
}

/// Whether it is a word for what Americans call gas.
pub(super) fn means_petrol(text: &str) -> bool {
    let combustion = &WORDS.powers[Power::Combustion.name()];
    combustion.rank(&plain(text)).is_some_and(|rank| Some(rank) < combustion.rank("diesel"))
}
