use super::{Editor, Pointer, Spot};
use crate::geometry::{Bounds, Point, Segment, Solid};
use crate::model::DeckIndex;

impl Editor {
    /// The corner, or else the point of an edge, that the pointer is at on a deck; failing both, the pointer.
    pub(super) fn landmark(&self, deck: DeckIndex, pointer: Pointer) -> Spot {
        let Spot { at, .. } = self.layout.on_deck(deck, pointer.at);
        let (view, reach) = (self.committed.deck(deck), 8.0 * pointer.pixel);
        let mut edges: Vec<Segment> = Vec::new();
        if self.aids.snapping && !pointer.ctrl {
            edges.extend(view.site().open().nearest_edge(at, reach));
            view.index().each(Bounds::near(at, reach), |unit| {
                if self.filter.shows(view.units[unit].lot) {
                    edges.extend(view.body(unit).footprint().nearest_edge(at, reach));
                }
            });
        }
        let nearest = |points: Vec<Point>| {
            points
                .into_iter()
                .filter(|p| p.distance(at) <= reach)
                .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
        };
        let corner = nearest(edges.iter().flat_map(|edge| [edge.from, edge.to]).collect());
        let at = corner.or_else(|| nearest(edges.iter().map(|edge| edge.nearest(at)).collect())).unwrap_or(at);
        Spot { deck, at }
    }

    /// The far end of a tape that starts at `from`. Shift keeps it square to the ship.
    pub(super) fn tape_end(&self, from: Spot, pointer: Pointer) -> Point {
        let reach = self.landmark(from.deck, pointer).at - from.at;
        let axis = if reach.x.abs() >= reach.y.abs() { Point::X } else { Point::Y };
        from.at + if pointer.shift { reach * axis } else { reach }
    }
}
