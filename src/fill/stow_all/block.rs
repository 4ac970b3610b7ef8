//! Which of the places found on a deck make up a block.

use itertools::Itertools;

use crate::check::Profile;
use crate::geometry::{Grid, Pose};
use crate::model::{LotIndex, Plan};
use crate::summary::cluster;

/// About what half a row gives, in metres times the weight of one unit.
const ROW_MOMENT: f64 = 60.0;

/// The first `count` of `places`, with the last row, if it is not full, on the side that evens out the weight.
pub(super) fn balanced(plan: &Plan, lot: LotIndex, mut places: Vec<Pose>, count: usize, is_roomy: bool) -> Vec<Pose> {
    let Some(last) = places.get(count - 1).filter(|_| places.len() > count).map(|pose| pose.at.x) else {
        return places;
    };
    let aboard: f64 = plan
        .units()
        .map(|placement| placement.unit.pose.at.y * plan.lots[placement.unit.lot].weight.unwrap_or(1.0))
        .sum();
    let (weight, length) = (plan.lots[lot].weight.unwrap_or(1.0), plan.lots[lot].length);
    // The more there is to even out, the more rows are kept to one side.
    let rows = aboard.abs() / (ROW_MOMENT * weight);
    // A long ragged end wastes room, which only a roomy ship can afford.
    let rows = if is_roomy { (2.0 * rows).max(0.5) } else { rows.clamp(0.5, 2.5) };
    let in_last_row = |pose: &Pose| (pose.at.x - last).abs() < rows * length;
    let row = places.iter().copied().filter(in_last_row).sorted_by(|a, b| a.at.y.total_cmp(&b.at.y)).collect_vec();
    places.truncate(places.iter().position(in_last_row).unwrap_or_default());

    let moment = |poses: &[Pose]| poses.iter().map(|pose| pose.at.y * weight).sum::<f64>();
    let list = |poses: &&[Pose]| (aboard + moment(&places) + moment(poses)).abs();
    let chosen =
        row.windows(count - places.len()).min_by(|a, b| list(a).total_cmp(&list(b))).unwrap_or_default().to_vec();
    [places, chosen].concat()
}

/// Leaves out the places that would make blocks of fewer than `smallest` units.
pub(super) fn without_crumbs(profile: &Profile, places: Vec<Pose>, smallest: usize) -> Vec<Pose> {
    let index = Grid::new(places.iter().map(|&pose| profile.at(pose).footprint().bounds()).collect());
    let (mut taken, mut kept) = (vec![false; places.len()], vec![smallest <= 1; places.len()]);
    for seed in (0..places.len()).filter(|_| smallest > 1) {
        let block = cluster(&index, seed, profile, &mut taken, |_| true);
        block.iter().for_each(|&place| kept[place] = block.len() >= smallest);
    }
    places.into_iter().zip(kept).filter_map(|(pose, is_kept)| is_kept.then_some(pose)).collect()
}
