//! Puts the jobs of one deck in an order that changes block less often, and in which their ways still hold.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::order::{Job, NEAR};
use super::slab::Slab;
use crate::check::Inspection;
use crate::geometry::{Bounds, Grid};

/// `jobs` are in an order in which they can be discharged.
pub(super) fn regrouped(inspection: &Inspection, jobs: Vec<Job>) -> Vec<Job> {
    let blocks = jobs.iter().map(|job| job.block).collect_vec();
    if blocks.iter().dedup().all_unique() {
        return jobs;
    }
    let earlier = in_the_way(inspection, &jobs);
    let mut later = vec![Vec::new(); jobs.len()];
    for (job, others) in earlier.iter().enumerate() {
        others.iter().for_each(|&other| later[other].push(job));
    }
    // Jobs are put off to join their block, which is to bring them forward in the loading; and then brought forward.
    let loading = pulled_together((0..jobs.len()).rev().collect(), &blocks, &later);
    let discharge = pulled_together(loading.into_iter().rev().collect(), &blocks, &earlier);
    discharge.into_iter().map(|job| jobs[job].clone()).collect()
}

/// Once a block is begun, each of its jobs is done that waits for no job of another block.
fn pulled_together(mut left: Vec<usize>, blocks: &[usize], waits_for: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_done) = (Vec::new(), vec![false; blocks.len()]);
    while let Some(block) = left.first().map(|&job| blocks[job]) {
        order.extend(left.extract_if(.., |&mut job| {
            is_done[job] = blocks[job] == block && waits_for[job].iter().all(|&other| is_done[other]);
            is_done[job]
        }));
    }
    order
}

/// For each job, the earlier ones whose places it drives over; or if it has no way, those beside it.
fn in_the_way(inspection: &Inspection, jobs: &[Job]) -> Vec<Vec<usize>> {
    let footprints = jobs.iter().map(|job| inspection.body(&job.placement.unit).footprint());
    let places = footprints.map(|own| Slab::of_box(own.frame, own.shape.bounds())).collect_vec();
    let index = Grid::new(places.iter().map(Slab::bounds).collect());
    let under =
        |swept: Slab| index.all(swept.bounds()).into_iter().filter(|&job| swept.meets(&places[job])).collect_vec();
    // The units of a file share one track.
    let mut under_tracks = FxHashMap::default();
    let of_job = |(own, job): (usize, &Job)| {
        let mut others = match &job.way {
            None => index.all(Bounds::near(job.placement.unit.pose.at, NEAR)),
            Some(way) => {
                let vehicle = way.vehicle(inspection);
                let on_track =
                    under_tracks.entry((Arc::as_ptr(&way.stages[0].track), way.unit.lot)).or_insert_with(|| {
                        let here = way.stages.iter().filter(|stage| stage.deck == job.placement.deck);
                        let sweeps = here.flat_map(|stage| way.sweeps_of(stage, &vehicle));
                        sweeps.flat_map(|sweep| under(sweep.slab())).sorted_unstable().dedup().collect_vec()
                    });
                [under(way.run_to_track(&vehicle).slab()), on_track.clone()].concat()
            }
        };
        others.retain(|&other| other < own);
        others
    };
    jobs.iter().enumerate().map(of_job).collect()
}
