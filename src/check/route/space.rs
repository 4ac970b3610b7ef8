//! Where on one deck the centre of a moving vehicle can be.

use crate::check::{DeckView, Site};
use crate::geometry::{Bounds, Grid, Ground, Region, Segment, Solid};

pub(super) struct Space {
    /// What can be driven over, but for cargo.
    pub drivable: Ground,
    /// The connected parts of where the centre can be.
    pub pieces: Vec<Ground>,
    index: Grid,
}

/// The disc that a vehicle is taken for, and how truly the arcs that it leaves round corners are drawn.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub radius: f64,
    pub error: f64,
}

impl Space {
    /// With no cargo aboard.
    pub fn empty(site: &Site, headroom: Option<f64>, disc: Disc) -> Self {
        let drivable = site.open().region().difference(&Region::union(site.impassable(headroom)));
        Self::of(&drivable.offset(-disc.radius, disc.error), Ground::new(drivable))
    }

    fn of(free: &Region, drivable: Ground) -> Self {
        let pieces: Vec<_> = free.pieces().map(Ground::new).collect();
        Self { drivable, index: Grid::new(pieces.iter().map(Ground::bounds).collect()), pieces }
    }

    /// This empty space, less what `standing` units take from it.
    pub fn among(&self, deck: DeckView, standing: &[usize], disc: Disc) -> Self {
        // Boxes that are grown a little merge into blocks, and cover nothing that the disc's rounded corners would
        // not. Only the units at the rim of a block then need those corners, which are most of the work.
        let growth = (0.7 * disc.radius).min(0.35);
        let footprints = || standing.iter().map(|&unit| deck.body(unit).footprint());
        let upright = footprints().filter(|unit| unit.is_upright_rectangle()).map(|unit| unit.bounds().grown(growth));
        let others = footprints().filter(|unit| !unit.is_upright_rectangle()).map(|unit| unit.grown_region(growth));
        let blocks =
            Region::union(Bounds::merge_lanes(upright.collect()).into_iter().map(Region::rectangle).chain(others));
        let empty = Region::side_by_side(self.pieces.iter().map(|piece| piece.region().clone()));
        let roughly = Ground::new(empty.difference(&blocks));

        let at_rim = footprints().filter(|unit| {
            let reach = unit.bounds().grown(disc.radius);
            roughly.any_edge(reach, |edge| edge.meets(reach))
        });
        let rim = Region::union(at_rim.map(|unit| unit.region())).offset(disc.radius, disc.error);
        Self::of(&roughly.region().difference(&rim), self.drivable.clone())
    }

    pub fn pieces_on(&self, segment: Segment) -> impl Iterator<Item = usize> {
        self.index.all(segment.bounds()).into_iter().filter(move |&piece| self.pieces[piece].meets_segment(segment))
    }

    pub fn pieces_in(&self, landing: &Ground) -> impl Iterator<Item = usize> {
        self.index.all(landing.bounds()).into_iter().filter(move |&piece| self.pieces[piece].meets(landing))
    }
}
