//! A unit's height and the overhead exceed the least clear height over it.

use super::Rule;
use super::limit::LimitRule;
use crate::check::limit_map::LimitMap;
use crate::check::{Fact, Profile, Site};
use crate::wording::metres;

pub(super) struct Height;

impl LimitRule for Height {
    const RULE: Rule = Rule::Height;
    const KEY: &'static str = "height";
    const TITLE: &'static str = "Height";
    const FACTS: [Fact; 2] = [Fact::Height, Fact::ClearHeight];
    const TOO_MUCH: &'static str = "too tall";
    const LOSES_LIFT: bool = true;

    fn need(lot: &Profile) -> Option<f64> {
        lot.headroom
    }

    fn limits(site: &Site) -> &LimitMap {
        &site.ceiling
    }

    fn figure(value: f64) -> String {
        metres(value)
    }

    fn compare(actual: f64, limit: f64) -> String {
        format!("{} needed, {} there", metres(actual), metres(limit))
    }
}
