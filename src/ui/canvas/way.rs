//! A selected unit's way out: the band that it sweeps, where it changes direction, and a ghost that drives it.

use egui::{Align2, Color32, Shape};

use super::Scene;
use super::brush::Brush;
use super::cargo::draw_unit;
use super::labels::Tags;
use crate::check::way::{Drive, Route};
use crate::geometry::{Bounds, Point, Pose, Region, convex_hull, point};
use crate::model::{DeckIndex, PerDeck};
use crate::ui::cached::Cached;
use crate::wording::sentence;

/// Poses are about a quarter of a metre apart, so this is some 16 m a second.
const POSES_A_SECOND: f64 = 64.0;
/// The band is made of the ground between poses this many apart.
const BAND_STRIDE: usize = 3;

/// When the ghost set out, if it is on its way.
#[derive(Default)]
pub(in crate::ui) struct Playback(Option<f64>);

impl Playback {
    pub fn toggle(&mut self, now: f64) {
        self.0 = self.0.xor(Some(now));
    }

    pub fn stop(&mut self) {
        self.0 = None;
    }

    pub fn is_playing(&self) -> bool {
        self.0.is_some()
    }

    /// Where the ghost is. At the end of the route, it stops.
    pub(super) fn ghost(&mut self, route: &Route, now: f64) -> Option<(DeckIndex, Pose)> {
        let mut poses = route.drives.iter().flat_map(|drive| drive.poses.iter().map(|&pose| (drive.deck, pose)));
        let ghost = poses.nth(((now - self.0?) * POSES_A_SECOND) as usize);
        self.0 = self.0.filter(|_| ghost.is_some());
        ghost
    }
}

/// The ground that a route sweeps on one deck, and its triangles.
type Band = (Region, Vec<[Point; 3]>);

#[derive(Default)]
pub(super) struct Layer(Cached<Route, PerDeck<Band>>);

impl Layer {
    pub fn paint(&mut self, scene: Scene, route: &Route, ghost: Option<(DeckIndex, Pose)>) {
        if self.0.peek(route).is_none() {
            let decks = scene.editor.plan().stow.keys();
            self.0.get(route.clone(), || decks.map(|deck| band(route, deck)).collect());
        }
        let Some((outline, triangles)) = self.0.peek(route).and_then(|bands| bands.get(scene.deck)) else { return };
        let (palette, mut tags) = (scene.look.palette, Vec::new());
        scene.sketch(|brush| {
            brush.fill(triangles, palette.guide.gamma_multiply(0.38));
            brush.outline(outline, (1.0, palette.guide));
            for (index, drive) in route.drives.iter().enumerate().filter(|(_, drive)| drive.deck == scene.deck) {
                draw_line(brush, scene, drive);
                tags.extend(draw_end(brush, scene, route, index));
            }
        });
        if let Some((_, pose)) = ghost.filter(|(deck, _)| *deck == scene.deck) {
            scene.sketch(|brush| draw_ghost(brush, scene, route, pose));
        }
        let mut plates = Tags::new(scene.painter);
        for (at, text, plate) in tags {
            let at = scene.look.camera.to_screen(at) - egui::vec2(0.0, 14.0);
            plates.add(at, Align2::CENTER_BOTTOM, &text, (palette.paper, plate), f32::INFINITY);
        }
    }
}

fn band(route: &Route, deck: DeckIndex) -> Band {
    let corners = |pose: &Pose| route.body.corners().map(|corner| pose.frame().to_deck(corner));
    let mut parts = Vec::new();
    for drive in route.drives.iter().filter(|drive| drive.deck == deck) {
        for first in (0..drive.poses.len()).step_by(BAND_STRIDE) {
            let stretch = drive.poses[first..].iter().take(BAND_STRIDE + 1);
            parts.push(Region::within(&convex_hull(stretch.flat_map(corners))));
        }
    }
    let region = Region::union(parts).simplified(0.02);
    let triangles = region.triangles().collect();
    (region, triangles)
}

/// The line of the unit's centre, dashed where it goes astern, with a ring where it changes direction.
fn draw_line(brush: &mut Brush, scene: Scene, drive: &Drive) {
    let (palette, camera) = (scene.look.palette, brush.camera);
    let mut first = 0;
    for last in drive.reversals.iter().copied().chain([drive.poses.len() - 1]) {
        let run = &drive.poses[std::mem::replace(&mut first, last)..=last];
        let line: Vec<_> = run.iter().map(|pose| camera.to_screen(pose.at)).collect();
        let is_astern = run.get(1).is_some_and(|next| run[0].frame().to_local(next.at).x < 0.0);
        // Dashes are laid along all of a line, also far off the screen.
        if is_astern && camera.zoom < 200.0 {
            brush.shape(Shape::Vec(Shape::dashed_line(&line, (1.6, palette.text), 5.0, 4.0)));
        } else {
            brush.shape(Shape::line(line, (1.6, palette.text)));
        }
    }
    for &reversal in &drive.reversals {
        let at = camera.to_screen(drive.poses[reversal].at);
        brush.shape(Shape::circle_filled(at, 5.0, palette.text));
        brush.shape(Shape::circle_filled(at, 3.0, palette.paper));
    }
}

/// Marks where a drive ends, and gives a tag for it: its place, its text and its colour.
fn draw_end(brush: &mut Brush, scene: Scene, route: &Route, index: usize) -> Option<(Point, String, Color32)> {
    let (plan, palette, end) = (scene.editor.plan(), scene.look.palette, *route.drives[index].poses.last()?);
    Some(match (route.drives.get(index + 1), &route.blockage) {
        (Some(next), _) => (end.at, format!("to deck {}", plan.ship.decks[next.deck].id), palette.text),
        (None, None) => (end.at, "to the quay".into(), palette.text),
        (None, Some(blockage)) => {
            brush.ring(&route.body.corners().map(|corner| end.frame().to_deck(corner)), (1.5, palette.finding));
            brush.cross(end.at, palette.finding);
            (end.at, sentence(blockage.describe(plan)), palette.finding)
        }
    })
}

fn draw_ghost(brush: &mut Brush, scene: Scene, route: &Route, pose: Pose) {
    let Some(placement) = scene.editor.selection().units.first() else { return };
    let footprint = scene.editor.committed().profiles()[placement.unit.lot].at(pose).footprint();
    draw_unit(brush, scene, &placement.unit, &footprint, 0.95);
    brush.unit_outline(&footprint, (2.0, scene.look.palette.text));
    // What reaches beyond the footprint is the tractor.
    let tractor = Bounds { min: point(footprint.shape.bounds().max.x, route.body.min.y), max: route.body.max };
    if tractor.size().x > 0.5 {
        brush.ring(&tractor.corners().map(|corner| pose.frame().to_deck(corner)), (2.0, scene.look.palette.text));
    }
}
