//! A unit stands in a keep-clear zone, on a stowed panel, or across a step between panels.

use super::{Judge, Rule, Suspects};
use crate::check::site::Closed;
use crate::check::{Body, DeckView, Fence, Finding, Forbidden, Outline, Profile, Stay};
use crate::geometry::Outside;

pub(super) struct KeepClear;

impl Judge for KeepClear {
    fn key(&self) -> &'static str {
        "keep_clear"
    }

    fn title(&self) -> &'static str {
        "Keep clear"
    }

    fn forbid<'a>(&self, deck: DeckView<'a>, _: &Profile, forbidden: &mut Forbidden<'a>) {
        let site = deck.site();
        forbidden.bar(Rule::KeepClear, true, site.closed.regions(|closed| matches!(closed, Closed::Zone(_))));
        forbidden.bar(Rule::KeepClear, false, site.closed.regions(|closed| matches!(closed, Closed::StowedPanel(_))));
        for platform in &site.platforms {
            forbidden.fence(Fence { ground: &platform.ground, outline: Outline::Footprint, stay: Stay::EitherSide });
        }
    }

    fn refusal(&self, deck: &str, _: Option<f64>) -> String {
        format!("a stowed panel, a step or a keep-clear zone is in the way on deck {deck}")
    }

    fn suspects<'a>(&self, _deck: DeckView, suspects: &'a Suspects) -> &'a [usize] {
        &suspects.at_structure
    }

    fn judge_unit(&self, deck: DeckView, body: Body, found: &mut Vec<Finding>) {
        let (site, footprint) = (deck.site(), body.footprint());
        site.closed.each_near(footprint.bounds(), |&closed, ground| {
            let id = match closed {
                Closed::RaisedPanel { platform, .. }
                    if !footprint.enters(&Outside(&site.platforms[platform].ground)) =>
                {
                    return;
                }
                Closed::RaisedPanel { panel, .. } | Closed::StowedPanel(panel) => &deck.own().panels[panel].id,
                Closed::Zone(zone) => &deck.own().zones[zone].id,
            };
            if footprint.enters(ground) {
                found.push(Finding::of_intrusion(Rule::KeepClear, &footprint, ground).against(id));
            }
        });
    }
}
