//! One limit (height, deck load or axle load) across a deck.

use itertools::Itertools;

use crate::geometry::{Bounds, Grid, Ground, Outside, Placed, Point, Region, Ring, Solid};

/// Figures are sums and quotients of decimals, so one that is exactly at its limit may be a hair over in binary.
pub fn exceeds(actual: f64, limit: f64) -> bool {
    actual > limit + 1e-9
}

/// Parts of a deck, each with some fact about it, found by place.
#[derive(Clone, Debug)]
pub struct Areas<T> {
    pub items: Vec<(T, Ground)>,
    index: Grid,
}

impl<T> Areas<T> {
    pub fn new<'a>(items: impl IntoIterator<Item = (T, &'a Ring)>) -> Self {
        let ground = |(fact, ring): (T, &Ring)| (fact, Ground::new(Region::within(ring.points())));
        let items: Vec<_> = items.into_iter().map(ground).collect();
        Self { index: Grid::new(items.iter().map(|(_, ground)| ground.bounds()).collect()), items }
    }

    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.items.iter().map(|(_, ground)| ground.bounds())
    }

    pub fn each_near<'a>(&'a self, near: Bounds, mut visit: impl FnMut(&'a T, &'a Ground)) {
        self.index.each(near, |item| visit(&self.items[item].0, &self.items[item].1));
    }

    pub fn any_entered(&self, shape: &Placed) -> bool {
        self.index.any(shape.bounds(), |item| shape.enters(&self.items[item].1))
    }

    pub fn regions(&self, wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = Region> {
        self.items.iter().filter(move |(fact, _)| wanted(fact)).map(|(_, ground)| ground.region().clone())
    }
}

#[derive(Clone, Debug)]
pub struct LimitMap {
    deck: Option<f64>,
    /// Where zones replace the deck's figure with a higher one, or give one that it lacks.
    replaced: Option<Ground>,
    patches: Areas<f64>,
    least: f64,
    /// Every figure that applies somewhere, and perhaps some that are overruled, in rising order.
    pub figures: Vec<f64>,
}

impl LimitMap {
    /// `zones` replace the deck's figure; `overhangs` can only lower it.
    pub fn new(deck: Option<f64>, zones: Vec<(f64, &Ring)>, overhangs: Vec<(f64, &Ring)>) -> Self {
        let raising = zones.iter().filter(|&&(limit, _)| deck.is_none_or(|deck| limit > deck));
        let replaced = Region::union(raising.map(|(_, ring)| Region::within(ring.points())));
        let patches = Areas::new(zones.into_iter().chain(overhangs));
        let figures =
            patches.items.iter().map(|&(limit, _)| limit).chain(deck).sorted_by(f64::total_cmp).dedup().collect_vec();
        let least = figures.first().copied().unwrap_or(f64::INFINITY);
        Self { deck, replaced: (!replaced.is_empty()).then(|| Ground::new(replaced)), patches, least, figures }
    }

    /// The least limit under `footprint`, if `actual` exceeds it.
    #[inline]
    pub fn exceeded(&self, actual: f64, footprint: &Placed) -> Option<f64> {
        exceeds(actual, self.least).then(|| self.least_exceeded(actual, footprint))?
    }

    fn least_exceeded(&self, actual: f64, footprint: &Placed) -> Option<f64> {
        let mut least = self.deck.filter(|&deck| exceeds(actual, deck) && self.deck_figure_applies(footprint));
        self.patches.each_near(footprint.bounds(), |&limit, ground| {
            if exceeds(actual, limit) && least.is_none_or(|least| limit < least) && footprint.enters(ground) {
                least = Some(limit);
            }
        });
        least
    }

    fn deck_figure_applies(&self, footprint: &Placed) -> bool {
        self.replaced.as_ref().is_none_or(|replaced| footprint.enters(&Outside(replaced)))
    }

    pub fn is_known_everywhere(&self) -> bool {
        self.deck.is_some()
    }

    pub fn is_unknown_under(&self, footprint: &Placed) -> bool {
        self.deck.is_none() && self.deck_figure_applies(footprint)
    }

    pub fn at(&self, p: Point) -> Option<f64> {
        let mut least = self.deck.filter(|_| !self.replaced.as_ref().is_some_and(|replaced| replaced.contains(p)));
        self.patches.each_near(Bounds::near(p, 0.0), |&limit, ground| {
            if ground.contains(p) {
                least = Some(least.map_or(limit, |least| least.min(limit)));
            }
        });
        least
    }

    /// The places in `extent` whose limit `actual` exceeds. They may overlap.
    pub fn places_below(&self, actual: f64, extent: Bounds) -> Vec<Region> {
        let mut places: Vec<_> = self.patches.regions(|&limit| exceeds(actual, limit)).collect();
        if self.deck.is_some_and(|deck| exceeds(actual, deck)) {
            let all = Region::rectangle(extent);
            places.push(self.replaced.as_ref().map_or(all.clone(), |replaced| all.difference(replaced.region())));
        }
        places
    }
}
