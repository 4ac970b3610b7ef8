//! What the rules have in common that hold a figure of a unit against a limit of its deck.

use super::{Judge, Rule, Suspects};
use crate::check::limit_map::LimitMap;
use crate::check::{Body, DeckView, Fact, Figures, Finding, Forbidden, Inspection, Missing, Profile, Site, exceeds};
use crate::geometry::{Placed, Point, Region};
use crate::model::{PerLot, Plan};

pub(super) trait LimitRule: Sync {
    const RULE: Rule;
    const KEY: &'static str;
    const TITLE: &'static str;
    /// What a lot must give, and what a deck must.
    const FACTS: [Fact; 2];
    /// "too tall".
    const TOO_MUCH: &'static str;
    /// Whether a raised panel's lift comes off the limit.
    const LOSES_LIFT: bool = false;

    fn need(lot: &Profile) -> Option<f64>;

    fn limits(site: &Site) -> &LimitMap;

    /// With its unit of measure.
    fn figure(value: f64) -> String;

    fn compare(actual: f64, limit: f64) -> String {
        format!("{}, and the limit is {}", Self::figure(actual), Self::figure(limit))
    }

    fn lift_under(site: &Site, footprint: &Placed) -> f64 {
        if Self::LOSES_LIFT { site.lift_under(footprint) } else { 0.0 }
    }

    fn limit_at(site: &Site, at: Point) -> Option<f64> {
        Some(Self::limits(site).at(at)? - if Self::LOSES_LIFT { site.lift_at(at) } else { 0.0 })
    }
}

impl<T: LimitRule> Judge for T {
    fn key(&self) -> &'static str {
        T::KEY
    }

    fn title(&self) -> &'static str {
        T::TITLE
    }

    fn forbid<'a>(&self, deck: DeckView<'a>, lot: &Profile, forbidden: &mut Forbidden<'a>) {
        let Some(need) = T::need(lot) else { return };
        let site = deck.site();
        let extent = site.plating.bounds().grown(1.0);
        forbidden.bar(T::RULE, false, T::limits(site).places_below(need, extent));
        for platform in site.platforms.iter().filter(|_| T::LOSES_LIFT) {
            let too_low = Region::union(T::limits(site).places_below(need + platform.lift, extent));
            forbidden.bar(T::RULE, false, [too_low.intersection(platform.ground.region())]);
        }
    }

    fn suspects<'a>(&self, deck: DeckView, suspects: &'a Suspects) -> &'a [usize] {
        // Mostly no lot is over any limit of the deck, which is quicker to tell than that no unit is.
        let is_harmless = deck.profiles.len() < suspects.all.len()
            && deck.profiles.iter().all(|lot| self.rank(deck.site(), lot) == 0);
        if is_harmless { &[] } else { &suspects.all }
    }

    #[inline]
    fn judge_unit(&self, deck: DeckView, body: Body, found: &mut Vec<Finding>) {
        let Some(actual) = T::need(body.profile) else { return };
        let lift = T::lift_under(deck.site(), &body.footprint());
        if let Some(limit) = T::limits(deck.site()).exceeded(actual + lift, &body.footprint()) {
            found.push(Finding::new(T::RULE, Figures::Limit { actual, limit: limit - lift }));
        }
    }

    /// Only lots that are placed and decks that are loaded can lack anything.
    fn missing(&self, inspection: &Inspection, placed: &PerLot<usize>) -> Vec<Missing> {
        let [of_lot, of_deck] = T::FACTS;
        let mut missing = Vec::new();
        for (lot, profile) in inspection.profiles().iter_enumerated() {
            if placed[lot] > 0 && T::need(profile).is_none() {
                missing.push(Missing::OfLot(lot, of_lot));
            }
        }
        for deck in inspection.decks() {
            let limits = T::limits(deck.site());
            let lacks_limit = |unit: usize| limits.is_unknown_under(&deck.body(unit).footprint());
            if !limits.is_known_everywhere() && (0..deck.units.len()).any(lacks_limit) {
                missing.push(Missing::OfDeck(deck.deck, of_deck));
            }
        }
        missing
    }

    fn rank(&self, site: &Site, lot: &Profile) -> usize {
        let Some(need) = T::need(lot) else { return 0 };
        let lifts = site.platforms.iter().filter(|_| T::LOSES_LIFT).map(|platform| platform.lift).chain([0.0]);
        lifts.map(|lift| T::limits(site).figures.partition_point(|&limit| exceeds(need + lift, limit))).sum()
    }

    fn least_excess(&self, site: &Site, lot: &Profile, area: &Region) -> Option<f64> {
        let (_, best) = Site::range_over(area.clone(), |at| T::limit_at(site, at).or(Some(f64::INFINITY)))?;
        Some(T::need(lot)? - best).filter(|&by| exceeds(by, 0.0))
    }

    fn refusal(&self, deck: &str, by: Option<f64>) -> String {
        let by = by.map(|by| format!(" by {}", T::figure(by))).unwrap_or_default();
        format!("{} for deck {deck}{by}", T::TOO_MUCH)
    }

    fn brief(&self, finding: &Finding) -> String {
        let Figures::Limit { actual, limit } = finding.figures else { return finding.figures.brief() };
        format!("{} > {}", T::figure(actual), T::figure(limit))
    }

    fn details(&self, finding: &Finding, _: &Plan) -> String {
        let Figures::Limit { actual, limit } = finding.figures else { return finding.figures.details() };
        T::compare(actual, limit)
    }
}
