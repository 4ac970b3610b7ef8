//! Takes out the heel that casings, ramps and lanes leave, by ending some blocks in a step: one half of the deck runs a
//! few rows further than the other.

use itertools::Itertools;

use super::consignment::Consignment;
use super::hold::Hold;
use super::hold::Laid;
use super::pack::{Orders, Packing};
use crate::model::PerLeg;

/// In metres: about a row.
const ROW: f64 = 4.8;
/// In t·m on one leg: a step must be worth this much.
const LEAST_GAIN: f64 = 90.0;

/// In t·m to port, with the `given` heel of other cargo.
pub(super) fn heel_of(packing: &Packing, cargo: &[Consignment], given: &PerLeg<f64>) -> PerLeg<f64> {
    let mut heel = given.clone();
    for (orders, packed) in packing.orders.iter().zip(&packing.packed) {
        for (laid, poses) in orders.laid.iter().zip(&packed.poses) {
            let own = &cargo[laid.slice.cargo];
            let moment = own.tonnes * poses.iter().map(|pose| pose.at.y).sum::<f64>();
            own.legs().iter().for_each(|leg| heel[leg] += moment);
        }
    }
    heel
}

/// The edge of one slice, and the heel on each leg that a metre of step there makes.
struct Lever {
    hold: usize,
    slice: usize,
    effect: PerLeg<f64>,
    /// The longest step that the slices on its two sides have room for.
    most: f64,
}

/// The same orders, with the steps that should bring the ship upright.
pub(super) fn restep(packing: &Packing, holds: &[Hold], cargo: &[Consignment], given: &PerLeg<f64>) -> Vec<Orders> {
    let (mut orders, mut heel) = (packing.orders.clone(), heel_of(packing, cargo, given));
    let levers = levers(packing, holds, cargo, given.len());
    loop {
        let options = levers.iter().cartesian_product([-2.0 * ROW, -ROW, ROW, 2.0 * ROW]);
        let gains = options.filter_map(|(lever, change)| {
            let step = orders[lever.hold].steps[lever.slice];
            let gain: f64 = heel
                .iter()
                .zip(&lever.effect)
                .map(|(heel, effect)| heel.powi(2) - (heel + effect * change).powi(2))
                .sum();
            let price = LEAST_GAIN.powi(2) * if step == 0.0 { 4.0 } else { 1.0 };
            ((step + change).abs() <= lever.most.max(step.abs()) && gain > price).then_some((
                gain - price,
                lever,
                change,
            ))
        });
        let Some((_, lever, change)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { return orders };
        orders[lever.hold].steps[lever.slice] += change;
        heel.iter_mut().zip(&lever.effect).for_each(|(heel, effect)| *heel += effect * change);
    }
}

fn levers(packing: &Packing, holds: &[Hold], cargo: &[Consignment], legs: usize) -> Vec<Lever> {
    let mut levers = Vec::new();
    for (index, hold) in holds.iter().enumerate() {
        let (laid, packed) = (&packing.orders[index].laid, &packing.packed[index]);
        for (slice, own) in laid.iter().enumerate() {
            // Whatever is packed against this edge later gets the opposite step.
            let next = laid.get(slice + 1).filter(|next| next.end == own.end);
            let facing = laid.iter().zip(&packed.to).rfind(|(other, _)| other.end != own.end);
            let gap = hold.area - packed.to[slice] - facing.map_or(0.0, |(_, to)| *to);
            let turn = |laid: &Laid| (laid.is_free, laid.slice.cargo);
            let (neighbour, room) = match (next, facing) {
                (Some(next), _) => (Some(next), next.to - next.from),
                (None, Some((other, _))) if gap < 5.0 * hold.width && turn(other) > turn(own) => {
                    (Some(other), other.to - other.from)
                }
                _ => (None, 2.0 * gap),
            };
            let mut effect: PerLeg<f64> = vec![0.0; legs].into();
            for (laid, sign) in [(Some(own), -1.0), (neighbour, 1.0)] {
                let Some(side) = laid.map(|laid| &cargo[laid.slice.cargo]) else { continue };
                let moment = sign * side.tonnes / side.slot.slot_area * hold.density * hold.width.powi(2) / 8.0;
                side.legs().iter().for_each(|leg| effect[leg] += moment);
            }
            let most = (room.min(own.to - own.from) / hold.width).min(hold.longest_step);
            levers.push(Lever { hold: index, slice, effect, most });
        }
    }
    levers
}
