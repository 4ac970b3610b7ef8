//! A unit reaches past its deck's outline, or over a hole.

use super::{Judge, Rule, Suspects};
use crate::check::{Body, DeckView, Fence, Figures, Finding, Forbidden, Outline, Profile, Stay};
use crate::geometry::Outside;
use crate::model::Plan;
use crate::wording::{metres, square_metres};

pub(super) struct Boundary;

impl Judge for Boundary {
    fn key(&self) -> &'static str {
        "boundary"
    }

    fn title(&self) -> &'static str {
        "Boundary"
    }

    fn forbid<'a>(&self, deck: DeckView<'a>, _: &Profile, forbidden: &mut Forbidden<'a>) {
        forbidden.fence(Fence { ground: &deck.site().plating, outline: Outline::Footprint, stay: Stay::Inside });
    }

    fn suspects<'a>(&self, _deck: DeckView, suspects: &'a Suspects) -> &'a [usize] {
        &suspects.at_structure
    }

    fn judge_unit(&self, deck: DeckView, body: Body, found: &mut Vec<Finding>) {
        let off_deck = Outside(&deck.site().plating);
        if body.footprint().enters(&off_deck) {
            found.push(Finding::of_intrusion(Rule::Boundary, &body.footprint(), &off_deck));
        }
    }

    fn details(&self, finding: &Finding, _: &Plan) -> String {
        let Figures::Ground { area, depth, .. } = finding.figures else { return finding.figures.details() };
        format!("{} off the deck, {} deep", square_metres(area), metres(depth))
    }
}
