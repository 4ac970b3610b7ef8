//! Findings on the deck. Each is outlined and hatched as well as red.

use std::rc::Rc;
use std::sync::Arc;

use egui::Shape;

use super::brush::{Brush, Meshes, OUTLINE_ZOOM};
use super::{Look, Scene, StowKey};
use crate::check::{Figures, Finding, Verdict};
use crate::geometry::Bounds;
use crate::model::UnitId;
use crate::ui::cached::{Cached, Same};

/// With more findings on a deck, rings round each would hide it.
const MOST_RINGS: usize = 40;
/// A heap is this many units deep in red long before all its regions are drawn.
const MOST_REGIONS: usize = 3_000;

#[derive(Default)]
pub(super) struct Layer {
    shown: Cached<(Same<Verdict>, StowKey), Shown>,
    /// Another verdict mostly has the same findings on this deck.
    meshes: Cached<(Shown, StowKey, Look), Meshes>,
}

/// The same as another if its findings are, which for the very same list need not be looked at.
#[derive(Clone)]
struct Shown(Rc<[Same<Finding>]>);

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// The findings of a deck whose units are on show.
pub(super) fn on_show(scene: Scene<'_>) -> impl Iterator<Item = &Arc<Finding>> {
    let (editor, filter) = (scene.editor, scene.editor.filter());
    let shows_all = filter.leg.is_none() && filter.dimmed.is_empty() || editor.carry().is_some();
    let is_shown = move |finding: &&Arc<Finding>| {
        shows_all || finding.lots(editor.shown().plan()).all(|lot| filter.shows(lot) || filter.dims(lot))
    };
    editor.verdict().on_deck(scene.deck).iter().chain(editor.verdict().of_lots()).filter(is_shown)
}

impl Layer {
    /// `with_blockers` are of the whole ship, since a blocker may be on another deck than its finding.
    pub fn paint(&mut self, scene: Scene, with_blockers: &[&Arc<Finding>]) {
        let list = || Shown(on_show(scene).chain(with_blockers.iter().copied()).cloned().map(Same).collect());
        let shown = self.shown.get((Same(scene.editor.verdict().clone()), scene.stow_key()), list);
        let key = (shown.clone(), scene.stow_key(), scene.look);
        scene.paint(self.meshes.get(key, || scene.make(|brush| draw(brush, scene, with_blockers))));
    }
}

fn draw(brush: &mut Brush, scene: Scene, with_blockers: &[&Arc<Finding>]) {
    let (inspection, palette, camera) = (scene.editor.shown(), scene.look.palette, scene.look.camera);
    let is_far = camera.zoom < OUTLINE_ZOOM;
    let few = on_show(scene).nth(MOST_RINGS).is_none();
    let (deck, visible) = (inspection.deck(scene.deck), camera.visible());
    let index_of = |id: &UnitId| deck.units.binary_search_by_key(id, |unit| unit.id).ok();
    let (mut is_marked, mut triangles, mut regions) = (vec![false; deck.units.len()], Vec::new(), 0);
    let mut is_first_mark = |unit: usize| !std::mem::replace(&mut is_marked[unit], true);
    // Blockers are what has to move, so they are hatched, and the blocked only outlined.
    let blockers = with_blockers.iter().flat_map(|finding| finding.blockers());
    for unit in blockers.filter_map(index_of).filter(|&unit| is_first_mark(unit)) {
        if scene.editor.filter().shows(deck.units[unit].lot) {
            let footprint = deck.body(unit).footprint();
            brush.hatch(&footprint.region().triangles().collect::<Vec<_>>(), palette.finding, 0.5);
            brush.highlight(&footprint, palette.finding);
        }
    }
    let (open, waived): (Vec<_>, Vec<_>) = on_show(scene).partition(|finding| finding.waived.is_none());
    for finding in open.into_iter().chain(waived) {
        let colour = if finding.waived.is_some() { palette.quiet } else { palette.finding };
        let mut extent = Bounds::EMPTY;
        for unit in finding.units.iter().filter_map(index_of) {
            let bounds = deck.index().bounds(unit);
            extent = extent.join(bounds);
            if bounds.meets(visible) && is_first_mark(unit) {
                brush.highlight(&deck.body(unit).footprint(), colour);
            }
        }
        // From far off, among many, a region is a speck under its units' marks.
        if is_far && !few || !extent.meets(visible.grown(2.0)) || regions > MOST_REGIONS {
            continue;
        }
        regions += 1;
        triangles.clear();
        triangles.extend(finding.region.triangles());
        let is_contained = matches!(finding.figures, Figures::Ground { contained: true, .. });
        brush.hatch(&triangles, colour, if is_contained { 0.8 } else { 0.35 });
        brush.outline(&finding.region, (1.2, colour));
        let radius = 0.5 * camera.rect(extent).size().length() + 4.0;
        if is_far && radius < 40.0 {
            brush.shape(Shape::circle_stroke(camera.to_screen(extent.centre()), radius, (1.5, colour)));
        }
    }
}
