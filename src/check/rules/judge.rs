//! What a rule can be asked. Each answers only the questions that concern it.

use crate::check::{Body, DeckView, Finding, Forbidden, Inspection, Missing, Profile, Site};
use crate::geometry::Region;
use crate::model::{PerLot, Plan, Waiver};

/// The units of a deck that are to be judged, by their indexes on it.
pub(in crate::check) struct Suspects {
    pub all: Vec<usize>,
    /// Those whose envelope is in the deck's edge, an obstacle, a keep-clear zone or a panel that is out of level.
    pub at_structure: Vec<usize>,
}

pub(in crate::check) trait Judge: Sync {
    fn key(&self) -> &'static str;

    fn title(&self) -> &'static str;

    /// The ground on which a unit of `lot` would break this rule.
    fn forbid<'a>(&self, deck: DeckView<'a>, lot: &Profile, forbidden: &mut Forbidden<'a>);

    /// The findings of one unit by where it stands. The caller adds the deck and the unit to each.
    fn judge_unit(&self, _deck: DeckView, _body: Body, _found: &mut Vec<Finding>) {}

    /// The units that [`Self::judge_unit`] has to see.
    fn suspects<'a>(&self, _deck: DeckView, _suspects: &'a Suspects) -> &'a [usize] {
        &[]
    }

    /// Not to be replaced. It is here so that each rule gets a loop of its own, with no dynamic call for each unit.
    fn judge_units(&self, deck: DeckView, suspects: &Suspects, found: &mut Vec<Finding>) {
        for &unit in self.suspects(deck, suspects) {
            let known = found.len();
            self.judge_unit(deck, deck.body(unit), found);
            for finding in &mut found[known..] {
                finding.units = vec![deck.units[unit].id];
            }
        }
    }

    /// Whether it is asked [`Self::judge_deck`], whose findings no edit to the deck leaves standing.
    fn is_of_whole_deck(&self) -> bool {
        false
    }

    /// The findings that each gather many units of a deck. The caller adds the deck.
    fn judge_deck(&self, _deck: DeckView, _found: &mut Vec<Finding>) {}

    /// The finding of two units that are within each other's gaps. The first rule that gives one has the pair.
    fn judge_pair(&self, _a: Body, _b: Body) -> Option<Finding> {
        None
    }

    /// The findings that depend on more than one deck. `placed` counts the units of each lot.
    fn judge_plan(&self, _inspection: &Inspection, _placed: &PerLot<usize>) -> Vec<Finding> {
        Vec::new()
    }

    /// The figures that it lacks.
    fn missing(&self, _inspection: &Inspection, _placed: &PerLot<usize>) -> Vec<Missing> {
        Vec::new()
    }

    /// Lots of the same rank may drive over the same ground, so that work on it can be shared.
    fn rank(&self, _site: &Site, _lot: &Profile) -> usize {
        0
    }

    /// How far a lot is over the best limit that `area` has to offer.
    fn least_excess(&self, _site: &Site, _lot: &Profile, _area: &Region) -> Option<f64> {
        None
    }

    fn refusal(&self, deck: &str, _by: Option<f64>) -> String {
        format!("the {} rule leaves it no place on deck {deck}", self.title().to_lowercase())
    }

    /// Whether a waiver for the same subject still holds: the finding is no worse than when it was given.
    fn is_waived_by(&self, finding: &Finding, waiver: &Waiver) -> bool {
        // Clipper rounds each corner to a micrometre, so an area is only so sure.
        finding.excess() <= waiver.excess + 2e-5
    }

    fn is_mended_nearby(&self) -> bool {
        true
    }

    /// The one figure that says most, for a tag on the canvas.
    fn brief(&self, finding: &Finding) -> String {
        finding.figures.brief()
    }

    fn details(&self, finding: &Finding, _plan: &Plan) -> String {
        finding.figures.details()
    }
}
