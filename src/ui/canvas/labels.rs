//! The text on a deck: its heading, and labels for blocks from far off and for units from close by.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use super::blocks::Outlined;
use super::{Scene, StowKey, findings};
use crate::check::{Finding, Tally};
use crate::editor::Tool;
use crate::geometry::{Bounds, Point, Solid, point, turn_between};
use crate::model::{Placement, Ship, Unit};
use crate::summary::{self, DeckPart, PartName, Surface};
use crate::ui::cached::{Cached, Same};
use crate::wording::{counted, metres, one_line};

/// From here on each unit bears its own label.
const UNIT_ZOOM: f64 = 15.0;
const RAMP_ZOOM: f64 = 3.2;
const MOST_LABELS: usize = 400;
const MOST_FINDING_TAGS: usize = 24;

#[derive(Default)]
pub(super) struct Layer {
    dangerous: Cached<StowKey, Vec<Unit>>,
    facts: Cached<(StowKey, Same<Ship>), String>,
}

/// Puts text on a small plate, unless that would cover an earlier one.
pub(super) struct Tags<'a> {
    painter: &'a Painter,
    taken: Vec<Rect>,
}

impl<'a> Tags<'a> {
    pub fn new(painter: &'a Painter) -> Self {
        Self { painter, taken: Vec::new() }
    }

    /// Says whether there was room, within `widest`.
    pub fn add(&mut self, at: Pos2, anchor: Align2, text: &str, (ink, plate): (Color32, Color32), widest: f32) -> bool {
        // No letter is narrower than this, which spares most labels that cannot fit from being laid out.
        if text.chars().count() as f32 * 3.0 > widest {
            return false;
        }
        let galley = self.painter.layout_no_wrap(one_line(text), FontId::proportional(12.0), ink);
        let rect = anchor.anchor_size(at, galley.size() + vec2(8.0, 2.0));
        let screen = self.painter.clip_rect();
        let inwards = (screen.left() - rect.left()).max(0.0) + (screen.right() - rect.right()).min(0.0);
        let rect = rect.translate(vec2(if screen.contains(at) { inwards } else { 0.0 }, 0.0));
        let has_room = rect.width() <= widest && !self.taken.iter().any(|taken| taken.intersects(rect));
        if has_room {
            self.painter.rect_filled(rect, 3, plate);
            self.painter.galley(rect.min + vec2(4.0, 1.0), galley, ink);
            self.taken.push(rect);
        }
        has_room
    }
}

impl Layer {
    pub fn paint<'a>(
        &mut self,
        scene: Scene,
        with_blockers: &[&Arc<Finding>],
        blocks: &[Outlined],
        parts: impl Iterator<Item = &'a DeckPart>,
    ) {
        let (editor, camera, palette) = (scene.editor, scene.look.camera, scene.look.palette);
        let (deck, filter) = (editor.at_rest().deck(scene.deck), editor.filter());
        let facts = self.facts.get((scene.stow_key(), Same(deck.plan.ship.clone())), || {
            let leg = filter.leg.unwrap_or_else(|| summary::fullest_leg_of(deck));
            let shown =
                deck.units.iter().filter(|unit| filter.shows(unit.lot) && deck.profiles[unit.lot].legs.includes(leg));
            let tally = Tally::of(editor.at_rest(), shown.map(|&unit| Placement { deck: scene.deck, unit }));
            let load = deck.plan.ship.decks[scene.deck].limits.max_load.map(|load| format!("{load} t/m²"));
            let cargo = [counted(tally.units, "unit"), tally.weight_text()].into_iter().filter(|_| tally.units > 0);
            deck.site().height_text().into_iter().chain(load).chain(cargo).collect::<Vec<_>>().join("  ·  ")
        });
        let dangerous = self.dangerous.get(scene.stow_key(), || {
            let is_marked =
                |unit: &&Unit| filter.shows(unit.lot) && deck.plan.lots[unit.lot].dangerous_goods().is_some();
            deck.units.iter().filter(is_marked).copied().collect()
        });
        let mut tags = Tags::new(scene.painter);
        tags.taken.extend(heading(scene, facts));

        if camera.zoom >= UNIT_ZOOM {
            unit_labels(scene);
        }
        if camera.zoom >= RAMP_ZOOM {
            blocker_tags(scene, with_blockers, &mut tags);
        }
        dangerous_goods(scene, dangerous, &mut tags);
        finding_tags(scene, &mut tags);
        if camera.zoom < UNIT_ZOOM && !matches!(editor.tool(), Tool::Panels { .. } | Tool::Ship { .. }) {
            for Outlined { block, labels, .. } in blocks.iter().filter(|own| own.block.units.len() > 3).take(30) {
                let (rect, colours) = (camera.rect(block.bounds), (palette.text, palette.paper.gamma_multiply(0.88)));
                if rect.height() > 13.0 && camera.screen.intersects(rect) {
                    let at = camera.to_screen(block.heart);
                    let widest = 2.0 * (at.x - rect.left()).min(rect.right() - at.x);
                    labels.iter().any(|text| tags.add(at, Align2::CENTER_CENTER, text, colours, widest));
                }
            }
        }
        let is_named = |part: &&DeckPart| {
            camera.zoom >= RAMP_ZOOM || matches!(part.surface, Surface::KeptFree | Surface::OtherHeight)
        };
        structure_tags(scene, parts.filter(is_named), &mut tags);
    }
}

/// Above the deck, if the decks are far enough apart on screen.
fn heading(scene: Scene, facts: &str) -> Option<Rect> {
    let (editor, camera, palette) = (scene.editor, scene.look.camera, scene.look.palette);
    let (layout, own) = (editor.layout(), &editor.shown().plan().ship.decks[scene.deck]);
    let room = (layout.spacing() * camera.zoom) as f32;
    let rect = camera.rect(own.outline.bounds());
    let shift = layout.shift(scene.deck);
    let column =
        layout.columns().find(|&(x, _)| x == shift.x).map_or(rect, |(_, bounds)| camera.rect(bounds.shifted(-shift)));
    let size = egui::remap_clamp(room, 10.0..=24.0, 11.5..=15.0);
    let at =
        Pos2::new(column.left().max(camera.screen.left() + 8.0), rect.top() - (room / 2.0).clamp(size / 2.0, 11.0));
    let painter = scene.painter.with_clip_rect(camera.screen.with_max_x(column.right()).intersect(camera.screen));
    let text = |at, text: String, size, colour| {
        painter.text(at, Align2::LEFT_CENTER, text, FontId::proportional(size), colour)
    };
    if room < 6.0 {
        return None;
    }
    let name = text(at, format!("Deck {}", one_line(&own.id)), size, palette.text);
    let findings = Some(editor.verdict().open_on_deck(scene.deck)).filter(|&count| count > 0);
    let parts = findings
        .map(|count| (counted(count, "finding"), palette.finding))
        .into_iter()
        .chain([(facts.into(), palette.quiet)]);
    Some(parts.fold(name, |done, (part, colour)| {
        done.union(text(done.right_center() + vec2(10.0, 0.0), part, (size - 1.5).min(12.5), colour))
    }))
}

pub(super) fn folded_heading(scene: Scene) {
    heading(scene, "wholly stowed");
}

fn unit_labels(scene: Scene) {
    let (deck, camera) = (scene.editor.shown().deck(scene.deck), scene.look.camera);
    let mut count = 0;
    deck.index().any(camera.visible(), |index| {
        let unit = &deck.units[index];
        let lot = &deck.plan.lots[unit.lot];
        if scene.editor.filter().shows(unit.lot) {
            let (ink, room) = (Color32::from_gray(20), (lot.length * camera.zoom * 0.42) as f32);
            let mut job = egui::text::LayoutJob::simple(unit.id.to_string(), FontId::proportional(11.5), ink, room);
            if room > 52.0 && lot.width * camera.zoom > 40.0 {
                job = egui::text::LayoutJob::simple(
                    format!("{}\n{}", unit.id, one_line(lot.title())),
                    FontId::proportional(11.5),
                    ink,
                    room,
                );
            }
            (job.halign, job.wrap.max_rows) = (egui::Align::Center, if room > 52.0 { 3 } else { 1 });
            job.wrap.max_width = room.max(34.0);
            let galley = scene.painter.layout_job(job);
            // On the roof, and never upside down.
            let angle = -turn_between(0.0, unit.pose.heading % 360.0 - 0.001, 180.0).to_radians() as f32;
            let roof = camera.to_screen(unit.pose.frame().to_deck(point(-0.1 * lot.length, 0.0)));
            let top = roof - egui::emath::Rot2::from_angle(angle) * vec2(0.0, galley.size().y / 2.0);
            scene.painter.add(egui::epaint::TextShape::new(top, galley, ink).with_angle(angle));
            count += 1;
        }
        count > MOST_LABELS
    });
}

/// A diamond on each, with its class, which is as large at every zoom.
fn dangerous_goods(scene: Scene, units: &[Unit], tags: &mut Tags) {
    let (camera, plan) = (scene.look.camera, scene.editor.at_rest().plan());
    for unit in units.iter().filter(|unit| camera.visible().contains(unit.pose.at)).take(MOST_LABELS) {
        let (at, size) = (camera.to_screen(unit.pose.at), if camera.zoom < RAMP_ZOOM { 6.0 } else { 10.0 });
        let corners = [vec2(size, 0.0), vec2(0.0, size), vec2(-size, 0.0), vec2(0.0, -size)].map(|corner| at + corner);
        scene.painter.add(egui::Shape::convex_polygon(
            corners.into(),
            Color32::from_rgb(0xff, 0x8c, 0x1a),
            (1.0, Color32::BLACK),
        ));
        let class: String = one_line(plan.lots[unit.lot].imdg.as_deref().unwrap_or("!")).chars().take(3).collect();
        scene.painter.text(at, Align2::CENTER_CENTER, class, FontId::proportional(size), Color32::BLACK);
        tags.taken.push(Rect::from_points(&corners));
    }
}

/// Names the units that have to move for a blocked one that is selected.
fn blocker_tags(scene: Scene, with_blockers: &[&Arc<Finding>], tags: &mut Tags) {
    let (editor, look) = (scene.editor, scene.look);
    let Some(selected) = editor.selection().units.first() else { return };
    let own = with_blockers.iter().filter(|own| own.units.contains(&selected.unit.id));
    let blockers = own.flat_map(|finding| finding.blockers()).filter_map(|&id| editor.plan().unit_on(scene.deck, id));
    for unit in blockers.take(MOST_FINDING_TAGS) {
        let (at, colours) = (look.camera.to_screen(unit.pose.at), (look.palette.paper, look.palette.text));
        tags.add(at, Align2::CENTER_CENTER, &format!("Shift {}", unit.id), colours, f32::INFINITY);
    }
}

/// The figures of the findings of what is in hand, and from close by of all.
fn finding_tags(scene: Scene, tags: &mut Tags) {
    let (editor, camera) = (scene.editor, scene.look.camera);
    let anchor = editor.carry().map(|carry| carry.anchor().unit.id);
    let wanted = findings::on_show(scene).filter(|finding| {
        finding.deck.is_some() && (camera.zoom >= 9.0 || anchor.is_some_and(|id| finding.units.contains(&id)))
    });
    let placed =
        wanted.filter_map(|finding| Some((finding, camera.to_screen(finding.position(editor.shown().plan())?))));
    for (finding, at) in placed.filter(|(_, at)| camera.screen.contains(*at)).take(MOST_FINDING_TAGS) {
        let plate = if finding.waived.is_some() { Color32::from_gray(90) } else { Color32::from_rgb(0xc0, 0x10, 0x28) };
        let (text, clear) = (format!("{}  {}", finding.title(), finding.brief()), (1.3 * camera.zoom) as f32 + 12.0);
        [-clear, clear, -clear - 18.0, clear + 18.0].into_iter().any(|offset| {
            tags.add(at + vec2(0.0, offset), Align2::CENTER_CENTER, &text, (Color32::WHITE, plate), f32::INFINITY)
        });
    }
}

/// Where ramps lead, and what zones, obstacles and panels are, where no cargo stands.
fn structure_tags<'a>(scene: Scene, parts: impl Iterator<Item = &'a DeckPart>, tags: &mut Tags) {
    let (deck, camera, palette) = (scene.editor.shown().deck(scene.deck), scene.look.camera, scene.look.palette);
    let is_bare =
        |at: Point| !deck.index().any(Bounds::near(at, 0.6), |unit| scene.editor.filter().shows(deck.units[unit].lot));
    let names_all_panels = matches!(scene.editor.tool(), Tool::Panels { .. });
    for part in parts {
        let rect = camera.rect(part.bounds);
        if rect.height() <= 11.0 || !camera.screen.intersects(rect) {
            continue;
        }
        // The spill is how much wider than its part a tag may be.
        let (text, ink, spill) = match &part.name {
            PartName::Landing(places) => (PartName::destinations(places), palette.good, 36.0),
            PartName::KeptFree(reason) => (PartName::kept_free(reason.as_deref()), palette.guide, 120.0),
            PartName::Height(height) => (metres(*height), palette.quiet, 30.0),
            PartName::Obstacle(id) => (id.clone(), palette.plating, 0.0),
            PartName::Zone { id, clear_height } => {
                let text = clear_height.map_or(id.clone(), |height| format!("{id} {}", metres(height)));
                (text, palette.caution, if part.surface == Surface::KeepClear { 0.0 } else { 60.0 })
            }
            PartName::Panel { position, is_in_first_position, .. }
                if (names_all_panels || !is_in_first_position)
                    && deck.site().plating.contains(part.bounds.centre()) =>
            {
                (position.clone(), palette.quiet, 4.0)
            }
            PartName::Panel { .. } | PartName::None => continue,
        };
        if rect.width() + spill > 24.0 && is_bare(part.bounds.centre()) {
            let plate = if spill > 10.0 { palette.plating.gamma_multiply(0.85) } else { Color32::TRANSPARENT };
            tags.add(rect.center(), Align2::CENTER_CENTER, &text, (ink, plate), rect.width() + spill);
        }
    }
}
