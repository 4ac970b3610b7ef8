//! Where a vehicle's centre cannot be. Whatever it must keep clear of becomes convex no-fit polygons.

use crate::check::{Body, Forbidden, Outline, Profile};
use crate::geometry::{Bounds, Frame, Ground, Placed, Point, Solid, convex_hull};

/// Collects the no-fit polygons of a vehicle at one heading, for centres within `window`.
pub(super) struct NoFit<'a> {
    /// Standing at the origin.
    body: Body<'a>,
    window: Bounds,
    polygons: Vec<Vec<Point>>,
    /// Kept apart, since a whole lane of them merges into one.
    rectangles: Vec<Bounds>,
}

impl<'a> NoFit<'a> {
    pub fn new(profile: &'a Profile, forward: Point, window: Bounds) -> Self {
        Self {
            body: Body { profile, frame: Frame { origin: Point::ZERO, forward } },
            window,
            polygons: Vec::new(),
            rectangles: Vec::new(),
        }
    }

    /// The ground that a shape of the vehicle covers while its centre roams the window.
    pub fn reach(&self, shape: Placed) -> Bounds {
        Bounds { min: self.window.min + shape.bounds().min, max: self.window.max + shape.bounds().max }
    }

    pub fn body(&self) -> Body<'a> {
        self.body
    }

    /// Keeps each outline from crossing its fence. Which side of a fence is free is for the caller to ask.
    pub fn avoid_fences(&mut self, forbidden: &Forbidden) {
        for fence in &forbidden.fences {
            self.avoid_edges(fence.outline.of(self.body), fence.ground);
        }
    }

    /// Keeps the footprint from crossing the edges of `ground`.
    pub fn avoid_crossing(&mut self, ground: &Ground) {
        self.avoid_edges(self.body.footprint(), ground);
    }

    fn avoid_edges(&mut self, own: Placed, ground: &Ground) {
        ground.each_edge(self.reach(own), |edge| self.add(own, &[edge.from, edge.to]));
    }

    /// Keeps each one's footprint out of the other's `outline`.
    pub fn avoid_unit(&mut self, other: Body, outline: Outline) {
        let body = self.body;
        for (own, far) in [(outline.of(body), other.footprint()), (body.footprint(), outline.of(other))] {
            if far.is_upright_rectangle() {
                self.add_rectangle(own, far.bounds());
            } else {
                let on_deck =
                    |piece: &[Point]| piece.iter().map(|&corner| far.frame.to_deck(corner)).collect::<Vec<_>>();
                far.shape.each_piece(|piece| self.add(own, &on_deck(piece)));
            }
        }
    }

    /// Keeps the footprint out.
    pub fn avoid_rectangle(&mut self, area: Bounds) {
        self.add_rectangle(self.body.footprint(), area);
    }

    fn add_rectangle(&mut self, own: Placed, far: Bounds) {
        if own.is_upright_rectangle() {
            self.rectangles.push(Bounds { min: far.min - own.bounds().max, max: far.max - own.bounds().min });
        } else {
            self.add(own, &far.corners());
        }
    }

    /// Each is convex, and counter-clockwise.
    pub fn into_polygons(mut self) -> Vec<Vec<Point>> {
        self.polygons.extend(Bounds::merge_lanes(self.rectangles).iter().map(|rectangle| rectangle.corners().to_vec()));
        self.polygons
    }

    fn add(&mut self, own: Placed, far: &[Point]) {
        own.shape.each_piece(|piece| {
            let sums = piece.iter().flat_map(|&corner| far.iter().map(move |&p| p - own.frame.to_deck(corner)));
            self.polygons.push(convex_hull(sums));
        });
    }
}
