//! A unit shares ground with a pillar, a casing or the like.

use super::{Judge, Rule, Suspects};
use crate::check::{Body, DeckView, Fence, Finding, Forbidden, Outline, Profile, Stay};

pub(super) struct Obstacle;

impl Judge for Obstacle {
    fn key(&self) -> &'static str {
        "obstacle"
    }

    fn title(&self) -> &'static str {
        "Obstacle"
    }

    fn forbid<'a>(&self, deck: DeckView<'a>, _: &Profile, forbidden: &mut Forbidden<'a>) {
        forbidden.fence(Fence { ground: deck.site().obstructed(), outline: Outline::Footprint, stay: Stay::Outside });
    }

    fn suspects<'a>(&self, _deck: DeckView, suspects: &'a Suspects) -> &'a [usize] {
        &suspects.at_structure
    }

    fn judge_unit(&self, deck: DeckView, body: Body, found: &mut Vec<Finding>) {
        let footprint = body.footprint();
        deck.site().obstacles.each_near(footprint.bounds(), |&index, ground| {
            if footprint.enters(ground) {
                let finding = Finding::of_intrusion(Rule::Obstacle, &footprint, ground);
                found.push(finding.against(&deck.own().obstacles[index].id));
            }
        });
    }
}
