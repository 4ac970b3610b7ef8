//! Two footprints share ground.

use super::{Judge, Rule};
use crate::check::{Body, DeckView, Finding, Forbidden, Outline, Profile};
use crate::geometry::{Ground, Outside, Placed, Solid};

pub(super) struct Overlap;

impl Judge for Overlap {
    fn key(&self) -> &'static str {
        "overlap"
    }

    fn title(&self) -> &'static str {
        "Overlap"
    }

    fn forbid<'a>(&self, _: DeckView<'a>, _: &Profile, forbidden: &mut Forbidden<'a>) {
        forbidden.keep_units_apart(Outline::Footprint);
    }

    fn judge_pair(&self, a: Body, b: Body) -> Option<Finding> {
        let (a, b) = (a.footprint(), b.footprint());
        a.enters_unit(&b).then(|| measure(&a, &b))
    }
}

fn measure(a: &Placed, b: &Placed) -> Finding {
    let region = b.clip(&a.region());
    let area = region.area();
    let lies_in = |inner: &Placed, outer: &Placed| {
        area > 0.5 * inner.shape.area() && !inner.enters(&Outside(&Ground::new(outer.region())))
    };
    let contained = lies_in(a, b) || lies_in(b, a);
    let both_rectangles = a.shape.is_rectangle() && b.shape.is_rectangle();
    let depth = if both_rectangles { a.rectangles_overlap_by(b) } else { a.depth_in(b, &region) };
    Finding::of_ground(Rule::Overlap, region, depth, contained)
}
