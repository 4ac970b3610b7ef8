//! How far each place on a deck is from the goal, for a disc. It steers the search, and tells at once where no
//! vehicle can get through.

use super::floor::Floor;
use super::raster::Raster;
use super::slab::Slab;
use crate::geometry::Point;

/// A way must be found if it has this much to spare on each side.
pub(super) const SPARE: f64 = 0.25;
/// The cost of a step to the next cell. A diagonal one costs nearly two, which keeps ways square to the ship.
const STEP: u32 = 4;
const DIAGONAL: u32 = 7;
/// Added for a cell within a metre of something, so that ways keep clear of corners.
const CLOSE: u32 = 2;
const UNREACHED: u32 = u32::MAX;

/// What it costs to drive a metre at each place of a deck, in metres on top of the metre itself.
pub type Tolls = Raster<u8>;

pub(super) struct Guide(Raster<u32>);

impl Guide {
    /// Dijkstra's search from the `goals`, with a bucket for each cost.
    pub fn new(floor: &Floor, radius: f64, goals: &[Slab], tolls: Option<&Tolls>) -> Self {
        let clearance = &floor.clearance;
        // Wherever a way with room to spare passes a cell, the cell's centre has at least this much.
        let least = (radius + SPARE - clearance.cell * 0.71).clamp(0.0, 2.9).powi(2) as f32;
        let roomy = (radius + 1.0).min(2.9).powi(2) as f32;
        let mut extra = clearance.map(|own| if own < least { UNREACHED } else { CLOSE * u32::from(own < roomy) });
        extra.set_rim(UNREACHED);
        if let Some(tolls) = tolls {
            let sides = [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y].map(|side| side * radius);
            for (index, own) in extra.values.iter_mut().enumerate().filter(|(_, own)| **own != UNREACHED) {
                *own += sides.iter().map(|&side| u32::from(tolls.at(clearance.centre(index) + side))).sum::<u32>();
            }
        }

        let mut costs = clearance.map(|_| UNREACHED);
        for goal in goals {
            costs.update(goal.bounds(), |centre, cost| {
                *cost = if goal.squared_distance(centre) < 0.2 { 0 } else { *cost }
            });
        }
        let mut buckets = vec![Vec::new()];
        for (index, cost) in costs.values.iter_mut().enumerate().filter(|(_, cost)| **cost == 0) {
            if extra.values[index] == UNREACHED { *cost = UNREACHED } else { buckets[0].push(index as u32) }
        }
        let rows = clearance.rows as isize;
        let neighbours = [(1, STEP), (rows, STEP), (rows + 1, DIAGONAL), (rows - 1, DIAGONAL)];
        let mut cost = 0;
        while cost < buckets.len() {
            for cell in std::mem::take(&mut buckets[cost]) {
                if costs.values[cell as usize] as usize != cost {
                    continue;
                }
                for (offset, step) in neighbours {
                    for next in [offset, -offset].map(|offset| (cell as usize).wrapping_add_signed(offset)) {
                        let total = (cost as u32 + step).saturating_add(extra.values[next]);
                        if total < costs.values[next] {
                            costs.values[next] = total;
                            buckets.resize_with(buckets.len().max(total as usize + 1), Vec::new);
                            buckets[total as usize].push(next as u32);
                        }
                    }
                }
            }
            cost += 1;
        }
        Self(costs)
    }

    /// In metres. `None` where not even the disc can get to the goal.
    #[inline]
    pub fn distance(&self, from: Point) -> Option<f64> {
        let cost = self.0.at(from);
        (cost != UNREACHED).then(|| f64::from(cost) * self.0.cell / f64::from(STEP))
    }
}
