//! A unit's weight over its slot exceeds the least limit under it.

use super::Rule;
use super::limit::LimitRule;
use crate::check::limit_map::LimitMap;
use crate::check::{Fact, Profile, Site};
use crate::wording::decimals;

pub(super) struct DeckLoad;

impl LimitRule for DeckLoad {
    const RULE: Rule = Rule::DeckLoad;
    const KEY: &'static str = "deck_load";
    const TITLE: &'static str = "Deck load";
    const FACTS: [Fact; 2] = [Fact::Weight, Fact::LoadLimit];
    const TOO_MUCH: &'static str = "too heavy";

    fn need(lot: &Profile) -> Option<f64> {
        lot.deck_load
    }

    fn limits(site: &Site) -> &LimitMap {
        &site.load
    }

    fn figure(value: f64) -> String {
        format!("{} t/m²", decimals(value))
    }
}
