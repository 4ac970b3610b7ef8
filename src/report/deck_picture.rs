//! One deck, or a part of it, drawn on a sheet.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::labels::Labels;
use super::sheet::*;
use crate::check::{DeckView, Finding};
use crate::geometry::{Bounds, Point, Region, point};
use crate::model::{Frames, LotIndex, Power};
use crate::summary::{DeckPart, Legend, PartName, Surface, deck_parts, hold_lines};
use crate::wording::{metres, round_step};

const PLATING: Colour = [0xf6, 0xf7, 0xf8];
pub(super) const STRUCTURE: Fill = Fill { colour: [0x4a, 0x52, 0x5c], hatch: None };
pub(super) const KEEP_CLEAR: Fill = Fill { colour: WHITE, hatch: Some((Hatch::Rising, GREY)) };
pub(super) const STOWED_PANEL: Fill = Fill { colour: WHITE, hatch: Some((Hatch::Crossed, PALE)) };
pub(super) const LANDING: Pen = Pen::dashed(INK, 0.25);
pub(super) const MOUTH: Fill = Fill { colour: [0x11, 0x6b, 0x4c], hatch: None };
pub(super) const KEPT_FREE: Fill = Fill { colour: WHITE, hatch: Some((Hatch::Dots, PALE)) };
pub(super) const DANGEROUS: Colour = [0xff, 0x8c, 0x1a];
/// Cargo that a sheet is not about.
pub(super) const OTHER_CARGO: Fill = Fill { colour: [0xcf, 0xd3, 0xd8], hatch: None };
const OFFENDING: Fill = Fill { colour: [0xff, 0xc9, 0xcd], hatch: Some((Hatch::Crossed, RED)) };
const MOST_PART_LABELS: usize = 500;
const SMALL_LABEL: Font = Font::plain(1.8);

/// The colour of a legend entry, lightened, and a hatch to tell it by in black and white.
pub(super) fn cargo_fill(legend: &Legend, entry: usize) -> Fill {
    use Hatch::*;
    let hatches =
        [None, Some(Rising), Some(Dots), Some(Upright), Some(Crossed), Some(Falling), Some(Level), Some(Squared)];
    Fill {
        colour: legend.entries[entry].colour.map(|part| part + (255 - part) / 3),
        hatch: hatches[entry % hatches.len()].map(|hatch| (hatch, [0x4a, 0x52, 0x5c])),
    }
}

/// The mark of an electric vehicle, about the origin and one unit tall, with y up.
pub(super) const BOLT: [Point; 6] =
    [point(0.22, 0.5), point(-0.36, -0.1), point(-0.04, -0.1), point(-0.22, -0.5), point(0.36, 0.1), point(0.04, 0.1)];

pub(super) struct DeckPicture<'a> {
    pub deck: DeckView<'a>,
    /// The part of the deck that is shown, in metres.
    window: Bounds,
    /// Where the window's top left corner is on the sheet.
    corner: Point,
    pub scale: f64,
    pub labels: Labels,
    parts: Vec<DeckPart>,
}

impl<'a> DeckPicture<'a> {
    pub fn new(deck: DeckView<'a>, window: Bounds, corner: Point, scale: f64) -> Self {
        let frame = Bounds { min: corner, max: corner + window.size() * scale };
        Self { deck, window, corner, scale, labels: Labels::new(frame), parts: deck_parts(deck, window) }
    }

    pub fn on_sheet(&self, p: Point) -> Point {
        self.corner + point(p.x - self.window.min.x, self.window.max.y - p.y) * self.scale
    }

    fn paths(&self, regions: impl IntoIterator<Item = Region>) -> Vec<Vec<Point>> {
        let near = regions.into_iter().filter(|region| region.bounds().meets(self.window));
        let rings =
            near.flat_map(|region| region.simplified_beyond(self.window.grown(1.0)).rings().collect::<Vec<_>>());
        rings.filter(|ring| ring.len() > 2).map(|ring| ring.into_iter().map(|p| self.on_sheet(p)).collect()).collect()
    }

    fn surface(&self, surface: Surface) -> Vec<Vec<Point>> {
        self.paths(self.parts.iter().filter(|part| part.surface == surface).map(|part| part.region.clone()))
    }

    pub fn structure(&self, sheet: &mut Sheet) {
        let (panel_pen, zone_pen) = (Some(Pen::solid(PALE, 0.12)), Some(Pen::solid(GREY, 0.12)));
        for (surface, layer, fill, pen) in [
            (Surface::Plating, Layer::Deck, Some(PLATING.into()), None),
            (Surface::Panel, Layer::Panels, None, panel_pen),
            (Surface::RaisedPanel, Layer::Panels, None, panel_pen),
            (Surface::StowedPanel, Layer::Panels, Some(STOWED_PANEL), panel_pen),
            (Surface::OtherHeight, Layer::Zones, None, Some(Pen::dashed(GREY, 0.15))),
            (Surface::Limited, Layer::Zones, None, zone_pen),
            (Surface::KeepClear, Layer::Zones, Some(KEEP_CLEAR), zone_pen),
            (Surface::KeptFree, Layer::Zones, Some(KEPT_FREE), Some(Pen::dashed(GREY, 0.2))),
            (Surface::Plating, Layer::Deck, None, Some(Pen::solid(INK, 0.3))),
        ] {
            sheet.shape(layer, self.surface(surface), fill, pen);
        }
    }

    /// Drawn over the cargo, since landings may be parked on, and a block's outline takes in its pillars.
    pub fn landings(&self, sheet: &mut Sheet) {
        sheet.shape(Layer::Obstacles, self.surface(Surface::Obstacle), Some(STRUCTURE), None);
        sheet.shape(Layer::Ramps, self.surface(Surface::Landing), None, Some(LANDING));
        sheet.shape(Layer::Ramps, self.surface(Surface::Mouth), Some(MOUTH), Some(Pen::solid(WHITE, 0.1)));
    }

    pub fn area(&self, sheet: &mut Sheet, layer: Layer, region: Region, fill: Option<Fill>, pen: Pen) {
        sheet.shape(layer, self.paths([region]), fill, Some(pen));
    }

    /// A line through some places, with an arrowhead every so often.
    pub fn arrows(&self, sheet: &mut Sheet, places: &[Point], colour: Colour) {
        const BETWEEN_HEADS: f64 = 28.0;
        let line = places
            .iter()
            .map(|&p| self.on_sheet(p))
            .coalesce(|a, b| if a.distance(b) < 0.8 { Ok(a) } else { Err((a, b)) })
            .collect_vec();
        let pieces = || line.windows(2).map(<[Point]>::to_vec).collect();
        sheet.shape(Layer::Ways, pieces(), None, Some(Pen::solid(WHITE, 0.9)));
        sheet.shape(Layer::Ways, pieces(), None, Some(Pen::solid(colour, 0.4)));
        let (mut heads, mut since) = (Vec::new(), BETWEEN_HEADS);
        for (&from, &to) in line.iter().rev().tuple_windows().map(|(to, from)| (from, to)) {
            since += from.distance(to);
            if since >= BETWEEN_HEADS {
                let along = (to - from).normalize_or_zero();
                heads.push(
                    [point(0.8, 0.0), point(-1.8, 1.0), point(-1.8, -1.0)].map(|p| to + along.rotate(p)).to_vec(),
                );
                since = 0.0;
            }
        }
        sheet.shape(Layer::Ways, heads, Some(colour.into()), Some(Pen::solid(WHITE, 0.12)));
    }

    /// Draws units, by their indexes on the deck. `style` gives a lot's fill and the name of its layer.
    pub fn cargo(
        &self,
        sheet: &mut Sheet,
        units: impl Iterator<Item = usize>,
        style: impl Fn(LotIndex) -> (Fill, &'a str),
    ) {
        let mut bodies = BTreeMap::<_, Vec<_>>::new();
        let (mut noses, mut bolts) = (Vec::new(), Vec::new());
        for unit in units {
            let (lot, footprint) = (self.deck.units[unit].lot, self.deck.body(unit).footprint());
            bodies.entry(style(lot)).or_default().push(footprint.region());
            let size = footprint.shape.bounds().size();
            let (tip, wing) = (footprint.shape.bounds().max.x - 0.04 * size.x, (0.22 * size.min_element()).min(0.45));
            let nose = [point(tip, 0.0), point(tip - 1.3 * wing, wing), point(tip - 1.3 * wing, -wing)];
            noses.push(nose.map(|p| self.on_sheet(footprint.frame.to_deck(p))).to_vec());
            if self.deck.plan.lots[lot].power == Some(Power::Electric) {
                let tall = 0.9 * size.min_element();
                bolts.push(BOLT.map(|p| self.on_sheet(footprint.frame.origin + p * point(1.4, 1.0) * tall)).to_vec());
            }
        }
        for ((fill, name), regions) in bodies {
            let pen = Pen::solid(GREY, (0.05 * self.scale).clamp(0.05, 0.2));
            sheet.shape(Layer::Cargo(name.into()), self.paths(regions), Some(fill), Some(pen));
        }
        sheet.shape(Layer::Headings, noses, Some(GREY.into()), None);
        sheet.shape(Layer::Electric, bolts, Some(WHITE.into()), Some(Pen::solid(INK, 0.1)));
    }

    /// A diamond with its class on each of some units that carries them, large enough to be seen at any scale.
    pub fn dangerous_goods(&mut self, sheet: &mut Sheet, units: impl Iterator<Item = usize>) {
        let size = (1.3 * self.scale).clamp(1.9, 3.0);
        for unit in units.map(|unit| &self.deck.units[unit]) {
            let lot = &self.deck.plan.lots[unit.lot];
            if lot.dangerous_goods().is_some() {
                let at = self.on_sheet(unit.pose.at);
                diamond(sheet, at, size, lot.imdg.as_deref().unwrap_or("!"));
                self.labels.keep_clear(Bounds::near(at, size));
            }
        }
    }

    pub fn name_ramps_and_zones(&mut self, sheet: &mut Sheet) {
        self.name_parts(sheet, 1, |name| match name {
            PartName::Landing(places) => Some(PartName::destinations(places)),
            PartName::KeptFree(reason) => Some(PartName::kept_free(reason.as_deref())),
            PartName::Zone { clear_height, .. } => clear_height.map(metres),
            PartName::Height(height) => Some(metres(*height)),
            _ => None,
        });
    }

    /// A label may move so many `steps` of its own size to find room. The topmost parts have the first choice.
    fn name_parts(&mut self, sheet: &mut Sheet, steps: i32, text: impl Fn(&PartName) -> Option<String>) {
        let named =
            self.parts.iter().rev().filter_map(|part| Some((self.on_sheet(part.bounds.centre()), text(&part.name)?)));
        for (at, text) in named.take(MOST_PART_LABELS).collect_vec() {
            self.labels.add(sheet, at, text, SMALL_LABEL, steps);
        }
    }

    /// Names the position of each panel that is not in its first.
    pub fn name_panel_settings(&mut self, sheet: &mut Sheet) {
        self.name_parts(sheet, 0, |name| match name {
            PartName::Panel { id, position, is_in_first_position: false } => Some(format!("{id} {position}")),
            _ => None,
        });
    }

    pub fn hold_lines(&self, sheet: &mut Sheet) {
        let extent = self.deck.site().plating.bounds();
        let lines = hold_lines(self.deck)
            .into_iter()
            .map(|x| [extent.min.y, extent.max.y].map(|y| self.on_sheet(point(x, y))).to_vec());
        sheet.shape(Layer::Frames, lines.collect(), None, Some(Pen::dashed(GREY, 0.15)));
    }

    /// Holds, and frames or else metres, along a line at `y` on the sheet. It takes 8 mm below that.
    pub fn ruler(&self, sheet: &mut Sheet, y: f64) {
        let (ship, pen) = (&self.deck.plan.ship, Pen::solid(GREY, 0.15));
        let (from, to) = (self.window.min.x, self.window.max.x);
        let along = |x: f64| point(self.on_sheet(point(x, 0.0)).x, y);
        sheet.line(Layer::Frames, along(from), along(to), pen);
        let Frames { origin, spacing } = ship.frames.unwrap_or(Frames { origin: 0.0, spacing: 1.0 });
        let (prefix, unit) = if ship.frames.is_some() { ("fr. ", "") } else { ("", " m") };
        let step = round_step((9.0 / self.scale / spacing).max(1.0));
        for tick in ((from - origin) / spacing / step).ceil() as i64..=((to - origin) / spacing / step).floor() as i64 {
            let at = along(origin + tick as f64 * step * spacing);
            sheet.line(Layer::Frames, at, at + point(0.0, 1.0), pen);

            sheet.text(
                Layer::Frames,
                at + point(0.0, 1.0),
                0.5,
                &format!("{prefix}{}{unit}", tick as f64 * step),
                SMALL_LABEL,
            );
        }
        for hold in ship.holds.iter().filter(|hold| hold.to > from && hold.from < to) {
            let ends = [hold.from.max(from), hold.to.min(to)].map(|x| along(x) + point(0.0, 4.0));
            ends.iter().for_each(|&end| sheet.line(Layer::Frames, end, end + point(0.0, 3.0), pen));
            let name = Font::bold(2.2).elide(&format!("Hold {}", hold.id), ends[1].x - ends[0].x);
            sheet.text(Layer::Frames, ends[0].midpoint(ends[1]), 0.5, &name, Font::bold(2.2));
        }
    }

    /// Outlines the units of findings and hatches the offending ground.
    pub fn findings<'f>(&self, sheet: &mut Sheet, findings: impl Iterator<Item = &'f Finding> + Clone) {
        let ids: BTreeSet<_> = findings.clone().flat_map(|finding| &finding.units).collect();
        let units = ids.into_iter().filter_map(|&id| self.deck.plan.unit_on(self.deck.deck, id));
        let outlines = units.map(|unit| self.deck.profiles[unit.lot].at(unit.pose).footprint().region());
        sheet.shape(Layer::Findings, self.paths(outlines), None, Some(Pen::solid(RED, 0.3)));
        let regions = self.paths(findings.map(|finding| finding.region.clone()));
        sheet.shape(Layer::Findings, regions, Some(OFFENDING), Some(Pen::solid(RED, 0.15)));
    }
}

/// The mark of dangerous goods, `size` from its centre to a corner.
pub(super) fn diamond(sheet: &mut Sheet, at: Point, size: f64, class: &str) {
    let corners = [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y].map(|corner| at + corner * size);
    sheet.shape(Layer::Dangerous, vec![corners.to_vec()], Some(DANGEROUS.into()), Some(Pen::solid(INK, 0.2)));
    let font = Font::bold(size * 0.85);
    sheet.text(Layer::Dangerous, at - point(0.0, font.line_height() / 2.0), 0.5, &font.elide(class, 1.8 * size), font);
}
