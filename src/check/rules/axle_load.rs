//! A unit's axle load exceeds the least limit under it.

use super::Rule;
use super::limit::LimitRule;
use crate::check::limit_map::LimitMap;
use crate::check::{Fact, Profile, Site};
use crate::wording::decimals;

pub(super) struct AxleLoad;

impl LimitRule for AxleLoad {
    const RULE: Rule = Rule::AxleLoad;
    const KEY: &'static str = "axle_load";
    const TITLE: &'static str = "Axle load";
    const FACTS: [Fact; 2] = [Fact::AxleLoad, Fact::AxleLoadLimit];
    const TOO_MUCH: &'static str = "the axle load is too high";

    fn need(lot: &Profile) -> Option<f64> {
        lot.axle_load
    }

    fn limits(site: &Site) -> &LimitMap {
        &site.axle_load
    }

    fn figure(value: f64) -> String {
        format!("{} t", decimals(value))
    }
}
