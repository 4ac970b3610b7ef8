//! The rules between a unit and its deck: `boundary`, `obstacle`, `clearance`, `keep_clear`, `height` and the loads.

use super::site::Closed;
use super::{Body, Figures, Finding, Site, measure_gap};
use crate::geometry::{Ground, Outside, Placed, Solid};
use crate::model::{Deck, Rule};

/// A broken rule, found without Clipper. Only measuring it takes a clip.
#[derive(Clone, Copy)]
pub(super) enum Breach<'a> {
    OffDeck,
    NearEdge,
    InObstacle(usize, &'a Ground),
    NearObstacle(usize, &'a Ground),
    InClosed(Closed, &'a Ground),
    OverLimit { rule: Rule, actual: f64, limit: f64 },
}

pub(super) fn each_breach<'a>(site: &'a Site, body: Body, mut found: impl FnMut(Breach<'a>)) {
    let (footprint, reach) = (body.footprint(), body.structure_envelope().bounds());
    let lift = if site.plain.is_plain(reach) { 0.0 } else { each_intrusion(site, body, &mut found) };
    let vehicle = body.vehicle;
    for (rule, limits, actual, lift) in [
        (Rule::Height, &site.ceiling, vehicle.headroom, lift),
        (Rule::DeckLoad, &site.load, vehicle.deck_load, 0.0),
        (Rule::AxleLoad, &site.axle_load, vehicle.axle_load, 0.0),
    ] {
        if let Some(actual) = actual
            && let Some(limit) = limits.exceeded(actual + lift, &footprint)
        {
            found(Breach::OverLimit { rule, actual, limit: limit - lift });
        }
    }
}

/// Gives the lift of the panel that it stands on.
fn each_intrusion<'a>(site: &'a Site, body: Body, mut found: impl FnMut(Breach<'a>)) -> f64 {
    let (footprint, envelope) = (body.footprint(), body.structure_envelope());
    let reach = envelope.bounds();

    // The envelope holds the footprint, so for nearly every unit one test clears both.
    let off_deck = Outside(&site.plating);
    if envelope.enters(&off_deck) {
        found(if footprint.enters(&off_deck) { Breach::OffDeck } else { Breach::NearEdge });
    }
    site.obstacles.each_near(reach, |&index, ground| {
        if envelope.enters(ground) {
            let breach = if footprint.enters(ground) { Breach::InObstacle } else { Breach::NearObstacle };
            found(breach(index, ground));
        }
    });

    let mut lift = 0.0_f64;
    site.closed.each_near(reach, |&closed, ground| {
        if footprint.enters(ground) {
            if let Closed::RaisedPanel { platform, .. } = closed {
                let platform = &site.platforms[platform];
                lift = lift.max(platform.lift);
                if !footprint.enters(&Outside(&platform.ground)) {
                    return;
                }
            }
            found(Breach::InClosed(closed, ground));
        }
    });
    lift
}

impl Breach<'_> {
    pub(super) fn measure(self, deck: &Deck, site: &Site, body: Body) -> Finding {
        let footprint = body.footprint();
        let with = |id: &String, finding| Finding { with: Some(id.clone()), ..finding };
        match self {
            Self::OffDeck => shared_ground(Rule::Boundary, &footprint, &Outside(&site.plating)),
            Self::NearEdge => too_near(body, &Outside(&site.plating)),
            Self::InObstacle(index, ground) => {
                with(&deck.obstacles[index].id, shared_ground(Rule::Obstacle, &footprint, ground))
            }
            Self::NearObstacle(index, ground) => with(&deck.obstacles[index].id, too_near(body, ground)),
            Self::InClosed(closed, ground) => {
                let id = match closed {
                    Closed::Zone(zone) => &deck.zones[zone].id,
                    Closed::StowedPanel(panel) | Closed::RaisedPanel { panel, .. } => &deck.panels[panel].id,
                };
                with(id, shared_ground(Rule::KeepClear, &footprint, ground))
            }
            Self::OverLimit { rule, actual, limit } => Finding::new(rule, Figures::Limit { actual, limit }),
        }
    }
}

fn shared_ground(rule: Rule, footprint: &Placed, solid: &impl Solid) -> Finding {
    let region = solid.clip(&footprint.region());
    let depth = footprint.depth_in(solid, &region);
    Finding::of_ground(rule, region, depth, false)
}

fn too_near(body: Body, solid: &impl Solid) -> Finding {
    let region = solid.clip(&body.structure_envelope().region());
    let gap = measure_gap(&body.footprint(), body.vehicle.clearances.structure, &region);
    Finding { region, ..Finding::new(Rule::Clearance, Figures::Gap(gap)) }
}
