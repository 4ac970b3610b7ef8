//! What the fill tool and the ship editor draw.

use egui::{Align2, Rect, Shape, vec2};

use super::Scene;
use super::brush::Brush;
use super::cargo::draw_unit;
use super::labels::Tags;
use crate::editor::{Drawn, Gesture, Tool};
use crate::geometry::{Bounds, Point, Ring, RingFault, Segment, Solid, point};
use crate::model::Placement;
use crate::wording::{counted, sentence};

/// A ring with more corners than this is edited by its coordinates.
const MOST_HANDLES: usize = 2_000;

pub(super) fn paint(scene: Scene) {
    let mut tag = None;
    scene.sketch(|brush| {
        tag = fill_preview(brush, scene);
        ship_part(brush, scene);
        polygon(brush, scene);
    });
    if let Some((at, text)) = tag {
        let (screen, palette) =
            (scene.look.camera.screen.shrink2(vec2(3.2 * text.len() as f32, 50.0)), scene.look.palette);
        let at = scene.look.camera.to_screen(at).max(screen.min).min(screen.max) - vec2(0.0, 14.0);
        Tags::new(scene.painter).add(at, Align2::CENTER_BOTTOM, &text, (palette.paper, palette.text), f32::INFINITY);
    }
}

/// Gives a tag, and where it goes.
fn fill_preview(brush: &mut Brush, scene: Scene) -> Option<(Point, String)> {
    let fill = scene.editor.fill_state()?;
    let preview = fill.preview.as_ref().filter(|preview| preview.deck == scene.deck)?;
    let plating = &fill.base.deck(scene.deck).site().plating;
    let area = preview.area.as_ref().map_or_else(|| plating.region().clone(), |area| plating.clip(area));
    brush.outline(&area, (2.0, scene.look.palette.accent));
    for &pose in preview.poses.iter().flatten().flatten() {
        let unit = Placement::new(scene.deck, fill.lot, pose).unit;
        draw_unit(brush, scene, &unit, &fill.base.body(&unit).footprint(), 0.65);
    }
    let text = match &preview.poses {
        None => "Working out the drive lanes…".into(),
        Some(Err(why)) => sentence(why.describe(fill.base.plan())),
        Some(Ok(poses)) => counted(poses.len(), "unit"),
    };
    Some((scene.editor.layout().on_deck(scene.deck, scene.editor.pointer()?.at).at, text))
}

fn handles(brush: &mut Brush, scene: Scene, points: &[Point]) {
    let (palette, camera) = (scene.look.palette, brush.camera);
    for corner in points.iter().take(MOST_HANDLES).map(|&p| camera.to_screen(p)) {
        brush.shape(Shape::rect_filled(Rect::from_center_size(corner, vec2(7.0, 7.0)), 1, palette.accent));
    }
}

/// The chosen part, with its handles, or the rectangle that a footprint is drawn in.
fn ship_part(brush: &mut Brush, scene: Scene) {
    let (editor, palette) = (scene.editor, scene.look.palette);
    if let Some((ring, place)) = editor.ship_state().refused.as_ref().filter(|(_, place)| place.deck == scene.deck) {
        brush.ring(ring, (1.5, palette.caution));
        brush.cross(place.at, palette.finding);
    }
    match (editor.tool(), editor.ship_state().part.filter(|part| part.deck == scene.deck)) {
        (Tool::Ship { draws: Some(Drawn::Footprint { centre, .. }) }, _) if centre.deck == scene.deck => {
            let room = editor.footprint_room().unwrap_or(Bounds::near(centre.at, 0.0));
            let [a, b, c, d] = room.corners();
            brush.fill(&[[a, b, c], [a, c, d]], palette.paper);
            brush.ring(&[a, b, c, d], (1.0, palette.quiet));
            let (nose, size) = (point(room.max.x, centre.at.y), room.size().y / 6.0);
            brush.fill(&[[nose, nose + point(-size, size), nose + point(-size, -size)]], palette.quiet);
        }
        (Tool::Ship { draws: None }, Some(part)) => {
            let points = match editor.gesture() {
                Gesture::Reshape { points, .. } => points,
                _ => editor.plan().ship.ring(part).map_or(&[][..], Ring::points),
            };
            brush.ring(points, (2.0, palette.accent));
            handles(brush, scene, points);
            let zoom = brush.camera.zoom;
            for edge in Segment::around(points).filter(|edge| edge.vector().length() * zoom > 32.0) {
                brush.shape(Shape::circle_stroke(brush.camera.to_screen(edge.at(0.5)), 3.5, (1.2, palette.accent)));
            }
            if editor.gesture().is_dragging() && points.len() <= MOST_HANDLES {
                mark_crossing(brush, scene, points.to_vec());
            }
        }
        _ => {}
    }
}

fn mark_crossing(brush: &mut Brush, scene: Scene, points: Vec<Point>) {
    if let Err(RingFault::CrossesItself(at)) = Ring::new(points) {
        brush.cross(at, scene.look.palette.finding);
    }
}

/// The polygon that is being clicked out, on to the pointer.
fn polygon(brush: &mut Brush, scene: Scene) {
    let &Gesture::Polygon { deck, ref points } = scene.editor.gesture() else { return };
    if deck == scene.deck {
        let next = scene.editor.pointer().map(|pointer| scene.editor.corner_at(deck, pointer));
        let all: Vec<_> = points.iter().copied().chain(next).collect();
        all.windows(2).for_each(|edge| brush.line(edge[0], edge[1], (2.0, scene.look.palette.accent)));
        brush.line(all[all.len() - 1], all[0], (0.8, scene.look.palette.accent));
        handles(brush, scene, &all);
        mark_crossing(brush, scene, all);
    }
}
