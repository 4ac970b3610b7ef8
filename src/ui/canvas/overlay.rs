//! What goes with the pointer and the tool in hand, and the scales round the canvas.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, pos2, vec2};
use itertools::Itertools;

use super::Scene;
use super::camera::Camera;
use super::labels::Tags;
use crate::editor::{Editor, Gesture, Notice, Tool};
use crate::geometry::{Bounds, Point, point};
use crate::model::{PanelIndex, Placement, Ship};
use crate::ui::App;
use crate::ui::theme::{self, Palette};
use crate::wording::{decimals, metres, one_line, round_step, rounded, thousands};

/// Envelopes round more units than this are a blur.
const MOST_ENVELOPES: usize = 12;
const RULER_HEIGHT: f32 = 18.0;

fn hovered_unit(editor: &Editor) -> Option<Placement> {
    let is_idle = matches!((editor.tool(), editor.gesture()), (Tool::Select, Gesture::Idle));
    editor.unit_at(editor.pointer().filter(|_| is_idle)?.at)
}

fn hovered_panel(editor: &Editor) -> Option<PanelIndex> {
    editor.panel_at(editor.pointer().filter(|_| matches!(editor.tool(), Tool::Panels { .. }))?.at)
}

pub(super) fn on_deck(scene: Scene) {
    let (editor, palette) = (scene.editor, scene.look.palette);
    scene.sketch(|brush| {
        if let Some(placement) = hovered_unit(editor).filter(|placement| placement.deck == scene.deck) {
            brush.unit_outline(&editor.shown().body(&placement.unit).footprint(), (2.0, palette.text));
        }
        if let Some(panel) = hovered_panel(editor).filter(|panel| panel.deck == scene.deck) {
            brush.ring(editor.plan().ship.panel(panel).outline.points(), (2.0, palette.accent));
        }
        let Some(carry) = editor.carry() else { return };
        for placement in
            carry.units.iter().filter(|placement| placement.deck == scene.deck && carry.units.len() <= MOST_ENVELOPES)
        {
            brush.unit_outline(
                &editor.shown().body(&placement.unit).cargo_envelope(),
                (1.0, palette.accent.gamma_multiply(0.7)),
            );
        }
        for guide in carry.guides.iter().filter(|guide| guide.deck == scene.deck) {
            let overshoot = guide.line.vector().normalize_or_zero() * 16.0 / brush.camera.zoom;
            brush.line(guide.line.from - overshoot, guide.line.to + overshoot, (1.6, palette.guide));
        }
    });
}

pub(super) fn on_sheet(painter: &Painter, camera: Camera, editor: &Editor, palette: Palette) {
    let accent = Stroke::new(1.5, palette.accent);
    let tag = |at: Pos2, text: String| {
        Tags::new(painter).add(
            at - vec2(0.0, 12.0),
            Align2::CENTER_BOTTOM,
            &text,
            (palette.paper, palette.text),
            f32::INFINITY,
        )
    };
    match editor.gesture() {
        &Gesture::Box { from, to } => {
            let rect = camera.rect(Bounds::between(from, to));
            painter.rect_filled(rect, 0, palette.accent.gamma_multiply(0.12));
            let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            let touches = to.x < from.x && camera.screen.expand(2000.0).contains_rect(rect);
            painter.extend(if touches {
                Shape::dashed_line(&corners, accent, 6.0, 4.0)
            } else {
                vec![Shape::line(corners.into(), accent)]
            });
        }
        &Gesture::Tape { from, to, .. } if *editor.tool() == Tool::Split => {
            let ends = [from.at, to].map(|p| camera.to_screen(p + editor.layout().shift(from.deck)));
            painter.line_segment(ends, (4.0, palette.paper));
            painter.line_segment(ends, (2.0, palette.text));
        }
        Gesture::Stretch(stretch) if let Some(pointer) = editor.pointer() => {
            tag(camera.to_screen(pointer.at), stretch.describe());
        }
        Gesture::Carry(carry) if let Some(((fit, all), pointer)) = carry.fit().zip(editor.pointer()) => {
            let text = if fit == all {
                format!("All {} fit", thousands(all))
            } else {
                format!("{} of {} fit", thousands(fit), thousands(all))
            };
            tag(camera.to_screen(pointer.at), text);
        }
        &Gesture::Tape { from, to, .. } => {
            let (ends, span) =
                ([from.at, to].map(|p| camera.to_screen(p + editor.layout().shift(from.deck))), (to - from.at).abs());
            painter.line_segment(ends, (2.0, palette.guide));
            painter.extend(ends.map(|end| Shape::circle_filled(end, 3.5, palette.guide)));
            let parts = format!("   ({} along, {} across)", decimals(span.x), decimals(span.y));
            tag(
                ends[0].lerp(ends[1], 0.5),
                metres(span.length()) + if span.min_element() > 0.0005 { &parts } else { "" },
            );
        }
        Gesture::Carry(carry) if carry.is_turning() => {
            let (anchor, pointer) = (carry.anchor(), editor.pointer().unwrap_or_default());
            let pivot = editor.handle(pointer.pixel).map_or(pointer.at, |(pivot, _)| pivot);
            painter.line_segment([pivot, pointer.at].map(|p| camera.to_screen(p)), (1.0, palette.accent));
            tag(camera.to_screen(pointer.at), format!("{}°", rounded(anchor.unit.pose.heading, 1)));
        }
        Gesture::Carry(_) | Gesture::Stretch(_) | Gesture::Polygon { .. } | Gesture::Reshape { .. } => {}
        Gesture::Idle | Gesture::Pressed { .. } => {
            if let Some((pivot, handle)) = editor.handle(1.0 / camera.zoom) {
                let (pivot, handle) = (camera.to_screen(pivot), camera.to_screen(handle));
                painter.line_segment([handle + (pivot - handle).normalized() * 26.0, handle], accent);
                painter.circle(handle, 6.0, palette.paper, (2.0, palette.accent));
            }
            for (at, outward) in editor.edge_handles(1.0 / camera.zoom) {
                let size = if outward.x == 0.0 { vec2(16.0, 6.0) } else { vec2(6.0, 16.0) };
                painter.rect(
                    Rect::from_center_size(camera.to_screen(at), size),
                    2,
                    palette.text,
                    (1.0, palette.paper),
                    egui::StrokeKind::Outside,
                );
            }
        }
    }
}

/// Metres along the bottom; holds and frames along the top.
pub(super) fn rulers(painter: &Painter, camera: Camera, editor: &Editor, palette: Palette) {
    let (screen, ship) = (camera.screen, &editor.plan().ship);
    let strip = |top: f32| {
        let rect = Rect::from_min_size(pos2(screen.left(), top), vec2(screen.width(), RULER_HEIGHT));
        painter.rect_filled(rect, 0, palette.paper.gamma_multiply(0.92));
        rect
    };
    let (bottom, top) = (
        strip(screen.bottom() - RULER_HEIGHT),
        (ship.frames.is_some() || !ship.holds.is_empty()).then(|| strip(screen.top())),
    );
    for (x, column) in editor.layout().columns() {
        let shift = point(x, 0.0);
        column_rulers(painter, camera.shifted(shift), ship, column.shifted(-shift), (bottom, top), palette);
    }
}

/// `extent` is round the decks of one column, and the two strips are those of [`rulers`].
fn column_rulers(
    painter: &Painter,
    camera: Camera,
    ship: &Ship,
    extent: Bounds,
    (bottom, top): (Rect, Option<Rect>),
    palette: Palette,
) {
    let screen = camera.screen;
    let along = |x: f64| camera.to_screen(point(x, 0.0)).x;
    let (from, to) = (camera.visible().min.x.max(extent.min.x - 5.0), camera.visible().max.x.min(extent.max.x + 5.0));
    let ticks = |tags: &mut Tags, rect: Rect, origin: f64, spacing: f64, finest: f64, text: &dyn Fn(f64) -> String| {
        let step = round_step((64.0 / camera.zoom / spacing).max(finest));
        for tick in ((from - origin) / spacing / step).ceil() as i64..=((to - origin) / spacing / step).floor() as i64 {
            let (value, colours) = (rounded(tick as f64 * step, 3), (palette.quiet, Color32::TRANSPARENT));
            let x = along(origin + value * spacing);
            if tags.add(
                pos2(x, rect.center().y),
                Align2::LEFT_CENTER,
                &text(value),
                colours,
                screen.right().min(along(extent.max.x + 8.0)) - x,
            ) {
                painter.vline(x, rect.y_range().shrink(3.0), (1.0, palette.quiet));
            }
        }
    };
    let mut tags = Tags::new(painter);
    ticks(&mut tags, bottom, 0.0, 1.0, 0.01, &|x| format!("{x} m"));
    if let Some(rect) = top {
        for hold in ship.holds.iter().filter(|hold| hold.to > from && hold.from < to) {
            let (left, right) = (along(hold.from.max(from)), along(hold.to.min(to)));
            let at = pos2((left + right) / 2.0, rect.center().y);
            tags.add(
                at,
                Align2::CENTER_CENTER,
                &format!("Hold {}", hold.id),
                (palette.text, palette.faint),
                right - left,
            );
        }
        ship.frames
            .into_iter()
            .for_each(|frames| ticks(&mut tags, rect, frames.origin, frames.spacing, 1.0, &|n| format!("fr. {n}")));
    }
}

/// The cursor, and a note on what is under it.
pub(super) fn pointer_hints(response: &Response, editor: &Editor, is_panning: bool) {
    let Some(pointer) = editor.pointer() else { return };
    let unit = hovered_unit(editor);
    response.ctx.set_cursor_icon(match (editor.tool(), editor.gesture()) {
        _ if is_panning => CursorIcon::AllScroll,
        (Tool::Select, Gesture::Carry(_)) => CursorIcon::Grabbing,
        (Tool::Select, _) if let Some(edge) = editor.edge_at(pointer) => {
            if edge.x == 0.0 {
                CursorIcon::ResizeVertical
            } else {
                CursorIcon::ResizeHorizontal
            }
        }
        (Tool::Select, _) if editor.is_on_handle(pointer) => CursorIcon::Grab,
        (Tool::Select | Tool::Work { .. } | Tool::Panels { .. } | Tool::Ship { draws: None }, _) => CursorIcon::Default,
        _ => CursorIcon::Crosshair,
    });
    let plan = editor.plan();
    if let Some(Placement { deck, unit }) = unit {
        response.clone().on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let lot = &plan.lots[unit.lot];
            ui.strong(format!(
                "Unit {}  ·  {}{}",
                unit.id,
                one_line(&lot.full_title()),
                if unit.locked { "  ·  locked" } else { "" }
            ));
            ui.label(lot.figures_text());
            if let Some(facts) = Some(lot.facts_text()).filter(|facts| !facts.is_empty()) {
                ui.label(facts);
            }
            ui.weak(
                [lot.route(), plan.ship.station(unit.pose.at.x)].iter().filter(|part| !part.is_empty()).join("  ·  "),
            );
            for finding in
                editor.verdict().on_deck(deck).iter().filter(|finding| finding.units.contains(&unit.id)).take(4)
            {
                ui.colored_label(theme::palette(ui).finding, format!("{}: {}", finding.title(), finding.details(plan)));
            }
        });
    } else if let Some(PanelIndex { deck, index }) = hovered_panel(editor) {
        response.clone().on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let (panel, at): (_, Point) =
                (&plan.ship.decks[deck].panels[index], editor.layout().on_deck(deck, pointer.at).at);
            ui.strong(format!("Panel {}  ·  {}", panel.id, panel.position().id));
            let below = editor.layout().rows().get(editor.layout().row_of(deck) + 1);
            for &deck in Some(&deck).filter(|_| !panel.position().stowed).into_iter().chain(below) {
                if let Some(height) = editor.committed().deck(deck).site().clear_height_at(at) {
                    ui.label(format!("{} clear on deck {}", metres(height), plan.ship.decks[deck].id));
                }
            }
        });
    }
}

/// The last thing that was done or refused, for as long as it takes to read.
pub(super) fn notice(ui: &Ui, canvas: Rect, app: &mut App) {
    let Some((notice, since, revision)) = &app.notice else { return };
    let (palette, now) = (theme::palette(ui), ui.input(|input| input.time));
    let (text, edge, seconds) = match notice {
        Notice::Done(text) => (text, palette.faint, 2.0 + text.len() as f64 / 20.0),
        Notice::Refused(text) => (text, palette.caution, 5.0 + text.len() as f64 / 15.0),
    };
    let is_outdated = matches!(notice, Notice::Refused(_)) && *revision != app.editor.revision();
    if now > since + seconds || is_outdated {
        app.notice = None;
        return;
    }
    ui.ctx().request_repaint_after_secs((since + seconds - now) as f32);
    let painter = ui.painter_at(canvas);
    let galley = painter.layout(text.clone(), FontId::proportional(14.0), palette.text, canvas.width() - 80.0);
    let rect =
        Align2::CENTER_BOTTOM.anchor_size(canvas.center_bottom() - vec2(0.0, RULER_HEIGHT + 18.0), galley.size());
    painter.rect(rect.expand2(vec2(12.0, 7.0)), 6, palette.paper, (1.5, edge), egui::StrokeKind::Inside);
    painter.galley(rect.min, galley, palette.text);
    ui.interact(rect, ui.scope_id().with("notice"), egui::Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
}
