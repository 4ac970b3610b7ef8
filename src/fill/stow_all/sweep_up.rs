//! Finds single places for what the main stow left over.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::consignment::Consignment;
use super::ground::ramps_to_quay;
use super::stower::Stower;
use crate::fill::flow::{faces_aft, grown_from};
use crate::fill::{End, FillOptions};
use crate::geometry::{Bounds, Pose, Region};
use crate::model::DeckIndex;
use crate::progress::{Cancelled, Progress};

/// The decks are looked over no more often than this, so that an overbooked ship takes no longer than a full one.
const MOST_LOOKS: usize = 150;
const MOST_BLOCKS: usize = 30;

/// Adds waiting units to the blocks that their own lots have, as far as there is room next to them.
pub(super) fn join_own_blocks(
    stower: &mut Stower,
    cargo: &mut [Consignment],
    decks: &[DeckIndex],
    progress: &Progress,
) -> Result<(), Cancelled> {
    let mut joined = 0;
    for (own, &deck) in itertools::iproduct!(0..cargo.len(), decks) {
        progress.go_on()?;
        let (own, view) = (&mut cargo[own], stower.inspection.deck(deck));
        let lots: FxHashSet<_> = own.units.iter().collect();
        let kin = view.units.iter().filter(|unit| lots.contains(&unit.lot)).map(|unit| unit.pose).collect_vec();
        if kin.is_empty() || own.is_open_ended || joined == MOST_BLOCKS {
            continue;
        }
        let (wanted, faces_aft) = (own.units.len(), faces_aft(kin.iter().copied()));
        let start = if faces_aft { End::Forward } else { End::Aft };
        let near = Bounds::of(kin.iter().map(|pose| pose.at)).grown(15.0 + own.area() / 10.0);
        let places = stower.room(own, deck).within(Region::rectangle(near)).fill(FillOptions {
            faces_aft,
            start,
            ..FillOptions::default()
        });
        let next_to_kin = |places: Vec<Pose>, most: usize| grown_from(&kin, places, &own.slot, most);
        let places = next_to_kin(stower.reachable(own, deck, &next_to_kin(places, 2 * wanted + 12)), wanted);
        if !places.is_empty() {
            stower.place(own, deck, places, &[]);
            joined += 1;
        }
    }
    Ok(())
}

pub(super) fn sweep_up(
    stower: &mut Stower,
    cargo: &mut [Consignment],
    decks: &[DeckIndex],
    crosswise: bool,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let (mut looks, mut blocks) = (0, 0);
    // Where one found no place, none will that is larger and stays at least as long.
    let mut full: Vec<(usize, DeckIndex)> = Vec::new();
    let order = (0..cargo.len()).filter(|&own| !cargo[own].units.is_empty());
    for own in order
        .sorted_by_key(|&own| (cargo[own].is_open_ended, cargo[own].is_car, cargo[own].stays_through.count_ones()))
        .collect_vec()
    {
        progress.go_on()?;
        let is_open = |&deck: &DeckIndex| {
            ramps_to_quay(&stower.inspection, &stower.ways, cargo[own].lot, deck).is_some()
                && !full.iter().any(|&(other, on)| on == deck && asks_no_less(&cargo[own], &cargo[other]))
        };
        let open = decks.iter().copied().filter(is_open).collect_vec();
        if !cargo[own].is_open_ended && (looks > MOST_LOOKS || blocks > MOST_BLOCKS) {
            continue;
        }
        looks += open.len();
        let on_deck = |&deck: &DeckIndex| {
            (
                deck,
                stower.room(&cargo[own], deck).fill(FillOptions {
                    faces_aft: true,
                    start: End::Forward,
                    stop_at: None,
                    crosswise,
                }),
            )
        };
        let places: Vec<_> = open.par_iter().with_max_len(1).map(on_deck).collect();
        full.extend(places.iter().filter(|(_, poses)| poses.is_empty()).map(|&(deck, _)| (own, deck)));

        // Beside its own kind if there is room, and else where most will go.
        let kin_on = |deck: DeckIndex| {
            let units = stower.inspection.deck(deck).units.iter();
            units
                .filter(|unit| stower.inspection.profiles()[unit.lot].legs == cargo[own].legs())
                .map(|unit| (unit.lot == cargo[own].lot, unit.pose.at))
                .collect_vec()
        };
        let ranked = places.into_iter().filter(|(_, poses)| !poses.is_empty()).map(
            |(deck, mut poses): (DeckIndex, Vec<Pose>)| {
                let kin = kin_on(deck);
                let distance = |pose: &Pose| {
                    kin.iter()
                        .map(|&(is_own, at)| at.distance(pose.at) as u32 + if is_own { 0 } else { 8 })
                        .min()
                        .unwrap_or(u32::MAX)
                };
                poses.sort_by_cached_key(distance);
                (poses.len().min(cargo[own].units.len()), std::cmp::Reverse(distance(&poses[0])), deck, poses)
            },
        );
        for (_, _, deck, poses) in
            ranked.sorted_by_key(|(count, distance, ..)| std::cmp::Reverse((*count, *distance))).collect_vec()
        {
            progress.go_on()?;
            let wanted = cargo[own].units.len();
            if wanted == 0 {
                break;
            }
            // The ways of what has been placed since may lead through some of them.
            let lanes = stower.lanes.across(deck, cargo[own].legs());
            let is_free = |pose: &Pose| {
                !lanes.iter().any(|lane| lane.grown(-0.002).meets(cargo[own].slot.at(*pose).footprint().bounds()))
            };
            let poses = poses.into_iter().filter(is_free).take(2 * wanted + 12).collect_vec();
            let poses = stower.reachable(&cargo[own], deck, &poses);
            if !poses.is_empty() {
                stower.place(&mut cargo[own], deck, poses, &[]);
                blocks += 1;
            }
        }
    }
    Ok(())
}

fn asks_no_less(own: &Consignment, other: &Consignment) -> bool {
    let (own_slot, slot) = (&own.slot, &other.slot);
    own_slot.cargo_envelope.bounds().encloses(slot.cargo_envelope.bounds())
        && own_slot.structure_envelope.bounds().encloses(slot.structure_envelope.bounds())
        && (own_slot.headroom >= slot.headroom
            && own_slot.deck_load >= slot.deck_load
            && own_slot.axle_load >= slot.axle_load)
        && slot.directed.shared_with(&own_slot.directed) == slot.directed
        && own.legs().first <= other.legs().first
        && own.legs().last >= other.legs().last
}
