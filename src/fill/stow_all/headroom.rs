//! Stows liftable panels to make tall places.

use itertools::Itertools;

use crate::check::route::{Field, Mover, Roads, Traffic};
use crate::check::{DeckView, Forbidden, Inspection, Profile, exceeds};
use crate::geometry::{Bounds, Point, Region, Solid};
use crate::model::{DeckIndex, LotIndex, PanelIndex, Plan};

/// A deck's index, and a panel's on it.
type PanelId = (DeckIndex, usize);

/// The decks that could take a lot if panels were stowed, the fewest ramps from the quay first.
pub(super) fn hosts(inspection: &Inspection, lot: LotIndex) -> Vec<DeckIndex> {
    let (ship, profile) = (&inspection.plan().ship, &inspection.profiles()[lot]);
    let tree = Mover::of(inspection, lot).ramp_tree(ship);
    let could_host = |&deck: &DeckIndex| {
        let site = inspection.deck(deck).site();
        (tree[deck].is_some() || ship.ramps.is_empty())
            && !too_low_over(inspection.plan(), deck, profile.headroom).is_empty()
            && site
                .usable()
                .difference(
                    &Forbidden::new(inspection.deck(deck), &Profile { headroom: None, ..profile.clone() })
                        .barred_region(),
                )
                .area()
                > profile.slot_area
    };
    ship.decks.keys().filter(could_host).sorted_by_key(|&deck| tree[deck].map(|(_, ramps)| ramps)).collect()
}

/// The panels that leave less than `headroom` on a deck, where stowing them would leave enough. The highest first.
fn too_low_over(plan: &Plan, deck: DeckIndex, headroom: Option<f64>) -> Vec<PanelId> {
    let (own, ship) = (&plan.ship.decks[deck], &plan.ship);
    let Some((floor, headroom)) = own.floor.zip(headroom) else { return Vec::new() };
    let deckhead = own.limits.clear_height.unwrap_or(f64::INFINITY);
    let rise = |upper: DeckIndex| ship.decks[upper].floor.unwrap_or_default() - floor;
    let over = ship.decks_from_top().into_iter().filter(|&upper| 0.0 < rise(upper) && rise(upper) < deckhead);
    let panels = over
        .flat_map(|upper| ship.decks[upper].panels.iter().enumerate().map(move |(index, panel)| (upper, index, panel)));
    let panels = panels.filter_map(|(upper, index, panel)| {
        let stowed = panel.positions.iter().find(|position| position.stowed).filter(|_| !panel.position().stowed)?;
        let helps = !exceeds(headroom, (rise(upper) + stowed.lift - panel.depth).min(deckhead));
        helps.then_some(((upper, index), exceeds(headroom, rise(upper) + panel.underside())))
    });
    let (ids, is_low): (Vec<_>, Vec<_>) = panels.unzip();
    // One that is high enough may still have to make way for one below it.
    if is_low.contains(&true) { ids } else { Vec::new() }
}

/// The plan with empty panels stowed over `area` of the `host` deck, near its ramp, and over the way there.
/// `None` if no panel could be moved.
pub(super) fn make_room(
    inspection: &Inspection,
    roads: &Roads,
    lot: LotIndex,
    host: DeckIndex,
    area: f64,
) -> Option<Plan> {
    let (mut plan, mover) = (inspection.plan().clone(), Mover::of(inspection, lot));
    let ship = plan.ship.clone();
    let bounds = |(deck, panel): PanelId| ship.decks[deck].panels[panel].outline.bounds();
    let mut moved = 0;
    // Stows every panel over a place, and says whether all of them could be.
    let mut stow_over = |plan: &mut Plan, deck: DeckIndex, place: Bounds| {
        let over =
            too_low_over(plan, deck, mover.headroom).into_iter().filter(|&id| bounds(id).grown(-0.01).meets(place));
        over.collect_vec().into_iter().all(|(upper, index)| {
            let stowed = ship.decks[upper].panels[index].positions.iter().position(|position| position.stowed);
            stowed.is_some_and(|stowed| {
                plan.set_panel(PanelIndex { deck: upper, index }, stowed).inspect(|()| moved += 1).is_ok()
            })
        })
    };

    let network = roads.network_to(inspection, Mover { headroom: None, ..mover }.rough(), Traffic::default(), [host]);
    let mut entry = inspection.deck(host).site().plating.bounds().min;
    let mut left_by = None;
    for (on, arrival) in network.reached_on(host).first().into_iter().flat_map(|&piece| network.way_back(piece)) {
        let mut way = vec![arrival.landing.bounds()];
        match left_by {
            None => entry = arrival.landing.bounds().centre(),
            Some(landing) => {
                let site = inspection.deck(on.0).site();
                let toll = |p| {
                    if site.clear_height_at(p).zip(mover.headroom).is_some_and(|(has, needs)| exceeds(needs, has)) {
                        4
                    } else {
                        0
                    }
                };
                let field = Field::new(network.ground(on), &arrival.landing, toll);
                way.extend(
                    field
                        .path_from_landing(landing)
                        .step_by(4)
                        .map(|step| Bounds::near(step.at, network.mover.radius() + 1.0)),
                );
            }
        }
        for place in way {
            stow_over(&mut plan, on.0, place);
        }
        left_by = arrival.from.as_ref().map(|(_, landing)| landing.as_ref());
    }

    // Stowing a panel with a landing on it, or those beyond it, would cut the rest of its deck off: they come last.
    let is_lifeline = |id: PanelId| {
        let beyond =
            |landing: Bounds| landing.join(landing.shifted(Point::X * 1e4_f64.copysign(landing.centre().x - entry.x)));
        ship.landings(&ship.decks[id.0].id)
            .any(|(_, landing, _)| beyond(landing.bounds()).meets(bounds(id).grown(-0.01)))
    };
    let distance = |id: PanelId| ((bounds(id).centre() - entry).abs() * 10.0).to_array().map(|tenths| tenths as i64);
    let candidates = too_low_over(inspection.plan(), host, mover.headroom).into_iter();
    let (deck, mut gained) = (inspection.deck(host), Region::default());
    for id in candidates.sorted_by_key(|&id| (is_lifeline(id), distance(id)[0] / 64, distance(id)[1])) {
        if gained.area() >= area {
            break;
        }
        if stow_over(&mut plan, host, bounds(id).grown(-0.02)) {
            gained = Region::union([gained, deck.site().open().clip(&ship.decks[id.0].panels[id.1].outline.region())]);
        }
    }
    (moved > 0).then_some(plan)
}

/// The area of liftable decks that is open to cargo, but that not even a small car can drive to.
pub(super) fn area_cut_off(inspection: &Inspection, roads: &Roads) -> f64 {
    let small_car = Mover { width: 2.0, headroom: None, weight: None, heeds_ramps: true, is_rough: true };
    let network = roads.network(inspection, small_car, Traffic::default());
    let cut_off = |deck: DeckView| {
        let reached = network.reached_on(deck.deck).into_iter().map(|piece| network.ground(piece).region().clone());
        deck.site().usable().difference(&Region::side_by_side(reached).offset(2.0 * small_car.radius(), 0.1)).area()
    };
    inspection.decks().filter(|deck| !deck.plan.ship.decks[deck.deck].panels.is_empty()).map(cut_off).sum()
}
