//! The ship on one leg, as sheets show her: all decks on one, or one deck large. No sheet shows two legs.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::deck_picture::{
    BOLT, DeckPicture, KEEP_CLEAR, LANDING, MOUTH, OTHER_CARGO, STOWED_PANEL, STRUCTURE, cargo_fill,
};
use super::page::{Flow, MARGIN};
use super::sheet::{Fill, Font, GREY, INK, Layer, Pen, RED, WHITE};
use super::table::row;
use super::{Cell, Checked, Leg, Paper, Plan, Sheet, Table, block_labels, findings};
use crate::check::Tally;
use crate::geometry::{Bounds, Point, point};
use crate::model::{DeckIndex, Lot, LotIndex, PerDeck, PerLot};
use crate::summary::{self, Block, Class, ColourBy, Legend};
use crate::wording::{counted, listed, one_line, thousands};

const MOST_LEGEND_ENTRIES: usize = 20;
/// The rest are in the order of work.
const MOST_REMARKS: usize = 30;
const RULER_HEIGHT: f64 = 9.0;

/// What a document shows, and in which colours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// `None` for the whole voyage.
    pub leg: Option<Leg>,
    /// `None` for the usual colours.
    pub colour_by: Option<ColourBy>,
    /// Such cargo is drawn grey, and left out of the unit list.
    pub dimmed: BTreeSet<Class>,
}

impl View {
    pub fn of(leg: Option<Leg>) -> Self {
        Self { leg, ..Self::default() }
    }

    pub(super) fn legend(&self, plan: &Plan) -> Legend {
        Legend::new(plan, self.colour_by.unwrap_or_else(|| ColourBy::usual(plan)))
    }

    pub(super) fn lit(&self, plan: &Plan, legend: &Legend) -> PerLot<bool> {
        plan.lots.keys().map(|lot| !self.dimmed.contains(&legend.entry(lot).class)).collect()
    }
}

pub(super) struct Condition<'a> {
    pub checked: &'a Checked,
    pub leg: Leg,
    pub leg_name: String,
    pub paper: Paper,
    /// The document's, such as "Stow plan".
    pub title: String,
    pub legend: Legend,
    /// The lots that are in colour.
    pub is_lit: PerLot<bool>,
    pub blocks: PerDeck<Vec<Block>>,
    /// Of all decks.
    extent: Bounds,
}

/// How the decks are set out on the sheet of all.
struct Arrangement {
    size: Point,
    rows: usize,
    scale: f64,
}

impl<'a> Condition<'a> {
    pub fn new(checked: &'a Checked, leg: Leg, view: &View, paper: Paper, title: String) -> Self {
        let (plan, inspection, legend) = (checked.plan(), &checked.inspection, view.legend(checked.plan()));
        let is_aboard = |lot: LotIndex| inspection.profiles()[lot].legs.includes(leg);
        Self {
            blocks: inspection.decks().map(|deck| summary::blocks(deck, is_aboard)).collect(),
            extent: Bounds::around(plan.ship.decks.iter().map(|deck| deck.outline.bounds())),
            is_lit: view.lit(plan, &legend),
            leg_name: plan.leg_name(leg),
            checked,
            leg,
            paper,
            title,
            legend,
        }
    }

    /// Sizes are given for A3, and shrink with the paper.
    fn unit(&self) -> f64 {
        self.paper.upright().x / 297.0
    }

    /// The whole ship's length, and this deck's breadth.
    fn window(&self, deck: DeckIndex) -> Bounds {
        let own = self.checked.plan().ship.decks[deck].outline.bounds();
        Bounds { min: point(self.extent.min.x, own.min.y), max: point(self.extent.max.x, own.max.y) }
    }

    pub fn lit_blocks(&self, deck: DeckIndex) -> impl Iterator<Item = &Block> {
        self.blocks[deck].iter().filter(|block| self.is_lit[block.lots[0]])
    }

    fn fill(&self, lot: LotIndex) -> (Fill, &str) {
        let entry = self.legend.of_lot[lot];
        if self.is_lit[lot] {
            (cargo_fill(&self.legend, entry), &self.legend.entries[entry].name)
        } else {
            (OTHER_CARGO, "other")
        }
    }

    /// Upright or on its side, in one column or two: whichever draws the decks largest.
    fn arrange(&self, decks: &[DeckIndex], side: f64, caption: f64) -> Arrangement {
        let choices = [(self.paper.upright(), 1), (self.paper.on_its_side(), 1), (self.paper.on_its_side(), 2)];
        let arrangement = |(size, columns): (Point, usize)| {
            let (rows, room) = (decks.len().div_ceil(columns), size - 2.0 * MARGIN - point(side, RULER_HEIGHT));
            let height = |column: &[DeckIndex]| column.iter().map(|&deck| self.window(deck).size().y).sum::<f64>();
            let tallest = decks.chunks(rows).map(height).fold(0.0, f64::max);
            let width = room.x / columns as f64 - 5.0;
            let scale =
                (width / self.extent.size().x).min((room.y - caption * rows as f64).max(0.2 * room.y) / tallest);
            Arrangement { size, rows, scale }
        };
        choices
            .into_iter()
            .map(arrangement)
            .rev()
            .max_by(|a, b| a.scale.total_cmp(&b.scale))
            .expect("there are choices")
    }

    /// One sheet, and more only if the `tables` beside the decks run over. The `notes` are in its title block, in bold.
    /// Decks with no cargo are only named. With `shows_units`, each unit is drawn, as a CAD program wants it.
    pub fn overview(
        &self,
        notes: &[String],
        tables: Vec<Table>,
        shows_units: bool,
        mut mark: impl FnMut(&mut DeckPicture, &mut Sheet),
    ) -> Vec<Sheet> {
        let (ship, unit) = (&self.checked.plan().ship, self.unit());
        let is_empty_ship = self.blocks.iter().all(Vec::is_empty);
        let (decks, empty): (Vec<_>, Vec<_>) = ship
            .decks_from_top()
            .into_iter()
            .partition(|&deck| is_empty_ship || shows_units || !self.blocks[deck].is_empty());
        let (font, side) = (Font::plain((2.3 * unit).max(1.8)), 66.0 * unit.max(0.8));
        let caption = font.line_height() + 2.6 * unit;
        let Arrangement { size, rows, scale } = self.arrange(&decks, side, caption);
        let mut sheet = Sheet { scale, ..Sheet::new(size) };
        let (width, columns) = (self.extent.size().x * scale, decks.len().div_ceil(rows) as f64);
        let side = (size.x - 2.0 * MARGIN - columns * (width + 5.0)).clamp(side, 1.6 * side);
        for (column, decks) in (0..).zip(decks.chunks(rows)) {
            let left = MARGIN + f64::from(column) * (size.x - 2.0 * MARGIN - side) / columns;
            let used: f64 = decks.iter().map(|&deck| self.window(deck).size().y * scale).sum();
            let gap = ((size.y - 2.0 * MARGIN - RULER_HEIGHT - used) / decks.len() as f64).min(caption + 8.0);
            let mut y = MARGIN + caption - gap;
            for &deck in decks {
                y += gap;
                let (name, bold) = (format!("Deck {}", ship.decks[deck].id), Font::bold(font.size * 1.25));
                sheet.text(Layer::Sheet, point(left, y - bold.line_height() - 0.2), 0.0, &name, bold);
                let facts = font.elide(&self.deck_facts(deck), width - bold.width(&name) - 3.0);
                sheet.text(
                    Layer::Sheet,
                    point(left + bold.width(&name) + 3.0, y - font.line_height() - 0.35),
                    0.0,
                    &facts,
                    font,
                );
                let mut picture = self.draw_deck(
                    &mut sheet,
                    deck,
                    point(left, y),
                    scale,
                    shows_units,
                    (|_: &DeckPicture, _: &mut Sheet| {}, &mut mark),
                );
                block_labels::in_place(
                    &mut picture,
                    &mut sheet,
                    &self.lit_blocks(deck).collect_vec(),
                    Font::plain((2.1 * unit).max(1.7)),
                );
                picture.name_ramps_and_zones(&mut sheet);
                y += self.window(deck).size().y * scale;
                if decks.last() == Some(&deck) {
                    picture.ruler(&mut sheet, y + 1.5);
                }
            }
        }
        let column = Bounds { min: point(size.x - MARGIN - side, MARGIN), max: size - MARGIN };
        let mut flow =
            Flow::new(sheet, column, (2.5 * unit).max(1.9)).going_on_in(((size.x - MARGIN) / (side + 8.0)) as usize);
        self.title_block(&mut flow, &self.title, notes);
        self.draw_legend(&mut flow, &decks, shows_units);
        if !empty.is_empty() {
            flow.y += 1.0;
            flow.paragraph(
                &format!("No cargo on deck {}.", listed(empty.iter().map(|&deck| &ship.decks[deck].id), "or")),
                font,
            );
        }
        flow.tables(tables);
        flow.sheets
    }

    /// The `blocks` are numbered, and `mark` draws over the cargo. `under` draws on the bare deck.
    pub fn deck_sheets(
        &self,
        deck: DeckIndex,
        blocks: &[(usize, &Block)],
        tables: Vec<Table>,
        under: impl FnOnce(&DeckPicture, &mut Sheet),
        mark: impl FnOnce(&mut DeckPicture, &mut Sheet),
    ) -> Vec<Sheet> {
        let (size, window, unit) = (self.paper.on_its_side(), self.window(deck), self.unit());
        let area = Bounds { min: Point::splat(MARGIN), max: size - MARGIN };
        let scale = (area.size() * point(1.0, 0.42) / window.size()).min_element();
        let mut flow = Flow::new(Sheet { scale, ..Sheet::new(size) }, area, (2.8 * unit).max(2.1)).going_on_in(1);
        let title = format!("Deck {}", self.checked.plan().ship.decks[deck].id);
        flow.paragraph(&format!("{title}: {}", self.title), Font::bold(6.0 * unit));
        flow.paragraph(&self.deck_facts(deck), Font::plain(3.2 * unit));
        let (font, height) = (Font::plain((2.7 * unit).max(2.0)), window.size().y * scale);
        let band = block_labels::band_height(font);
        let corner = flow.take(height + 2.0 * band + RULER_HEIGHT + 2.0) + point(0.0, 1.0 + band);
        let mut picture = self.draw_deck(flow.sheet(), deck, corner, scale, true, (under, mark));
        block_labels::numbered(&mut picture, flow.sheet(), blocks, font);
        picture.name_ramps_and_zones(flow.sheet());
        picture.name_panel_settings(flow.sheet());
        picture.ruler(flow.sheet(), corner.y + height + band + 1.0);

        let side = 70.0 * unit.max(0.8);
        let column = Bounds { min: point(area.max.x - side, flow.y + 2.0), max: area.max };
        let mut beside = Flow::new(flow.sheets.swap_remove(0), column, flow.font_size * 0.9);
        self.title_block(&mut beside, &title, &[]);
        let column =
            Bounds { min: column.min - point(0.7 * side + 4.0, 3.0), max: point(column.min.x - 4.0, area.max.y) };
        let mut beside = Flow::new(beside.sheets.swap_remove(0), column, beside.font_size);
        self.draw_legend(&mut beside, &[deck], true);
        flow.sheets.push(beside.sheets.swap_remove(0));
        flow.area.max.x = column.min.x - 6.0;
        flow.tables(tables);
        flow.sheets
    }

    fn deck_facts(&self, deck: DeckIndex) -> String {
        let view = self.checked.inspection.deck(deck);
        let tally = view.aboard(self.leg);
        let settings =
            view.own().panels.iter().filter(|panel| panel.setting != 0).counts_by(|panel| &panel.position().id);
        let panels =
            settings.into_iter().sorted().map(|(position, count)| format!("{} {position}", counted(count, "panel")));
        let electric = (tally.electric > 0).then(|| format!("{} electric", thousands(tally.electric)));
        let aboard = [format!("{} aboard", counted(tally.units, "unit")), tally.weight_text()];
        view.site().height_text().into_iter().chain(aboard).chain(electric).chain(panels).join(" · ")
    }

    fn draw_deck(
        &self,
        sheet: &mut Sheet,
        deck: DeckIndex,
        corner: Point,
        scale: f64,
        shows_units: bool,
        (under, over): (impl FnOnce(&DeckPicture, &mut Sheet), impl FnOnce(&mut DeckPicture, &mut Sheet)),
    ) -> DeckPicture<'_> {
        let mut picture = DeckPicture::new(self.checked.inspection.deck(deck), self.window(deck), corner, scale);
        picture.structure(sheet);
        picture.hold_lines(sheet);
        under(&picture, sheet);
        if shows_units {
            picture.cargo(sheet, self.lit_blocks(deck).flat_map(|block| block.units.iter().copied()), |lot| {
                self.fill(lot)
            });
        }
        for block in &self.blocks[deck] {
            let ((fill, name), is_lit) = (self.fill(block.lots[0]), self.is_lit[block.lots[0]]);
            let (layer, fill) =
                if shows_units && is_lit { (Layer::Blocks, None) } else { (Layer::Cargo(name.into()), Some(fill)) };
            picture.area(
                sheet,
                layer,
                block.outline(picture.deck),
                fill,
                if is_lit { Pen::solid(INK, 0.22) } else { Pen::solid(GREY, 0.1) },
            );
        }
        picture.landings(sheet);
        over(&mut picture, sheet);
        picture.dangerous_goods(sheet, self.blocks[deck].iter().flat_map(|block| block.units.iter().copied()));
        picture
    }

    pub fn block_table(&self, deck: DeckIndex, blocks: &[(usize, &Block)]) -> Table {
        let (plan, view) = (self.checked.plan(), self.checked.inspection.deck(deck));
        let rows = blocks.iter().map(|&(number, block)| {
            let (lot, ends) = (&plan.lots[block.lots[0]], [block.bounds.min.x, block.bounds.max.x]);
            let poses = || block.units.iter().map(|&unit| view.units[unit].pose);
            let holds = poses()
                .filter_map(|pose| plan.ship.hold_at(pose.at.x))
                .map(|hold| &hold.id)
                .sorted()
                .dedup()
                .join(", ");
            let facing = poses().map(|pose| match pose.frame().forward.x > 0.0 {
                _ if pose.is_crosswise() => "crosswise",
                true => "bow",
                false => "stern",
            });
            row![
                number,
                lot.route(),
                if block.lots.len() == 1 { lot.id.clone() } else { counted(block.lots.len(), "lot") },
                (lot.name.is_some() || block.lots.len() > 1).then(|| Lot::common_title(plan, &block.lots)),
                block.units.len(),
                Cell::number(block.tonnes, 1),
                Cell::number(block.lots.iter().filter_map(|&lot| plan.lots[lot].height).reduce(f64::max), 2),
                holds,
                ends.iter().filter_map(|&x| plan.ship.frame_at(x)).join(" to "),
                format!("{:.1} to {:.1}", ends[0], ends[1]),
                facing.sorted().dedup().join(", "),
                lot.power.map(|power| power.name()),
            ]
        });
        let columns = [
            "Block",
            "Ports",
            "Lot",
            "Name",
            "Units",
            "Tonnes",
            "Height (m)",
            "Holds",
            "Frames",
            "x (m)",
            "Facing",
            "Power",
        ];
        let units = blocks.iter().flat_map(|(_, block)| &block.units);
        let tally: Tally = units.map(|&unit| Tally::of_unit(view, &view.units[unit])).sum();
        let total = row!["", "", "", "All", tally.units, Cell::number(tally.tonnes, 1), "", "", "", "", "", ""];
        let lots = blocks.iter().flat_map(|(_, block)| &block.lots).unique().map(|&lot| &plan.lots[lot]);
        let remarks = lots.filter_map(|lot| Some(format!("{}: {}", lot.full_title(), one_line(lot.remarks.as_ref()?))));
        Table { notes: remarks.take(MOST_REMARKS).collect(), ..Table::new("Blocks", columns, rows).with_total(total) }
    }

    pub fn title_block(&self, flow: &mut Flow, title: &str, notes: &[String]) {
        let (plan, verdict, size) = (self.checked.plan(), &self.checked.verdict, flow.font_size);
        let (outer, top) = (flow.area, flow.y);
        flow.area = Bounds { min: outer.min + point(2.0, 0.0), max: outer.max - point(2.0, 0.0) };
        flow.y += 1.5;
        flow.paragraph(title, Font::bold(size * 1.8));
        flow.paragraph(&plan.ship.name, Font::bold(size * 1.3));
        let all = self.checked.inspection.aboard(self.leg);
        let revision = plan
            .revision
            .iter()
            .map(|own| format!("Revision {own}"))
            .chain([self.checked.date.to_string()])
            .join(" · ");
        let cargo = format!("{} aboard, {}", counted(all.units, "unit"), all.weight_text());
        let rotation = plan.ports.iter().map(|port| &port.id).join(" > ");
        for line in [plan.name.clone().unwrap_or_default(), revision, rotation, self.leg_name.clone(), cargo] {
            if !line.is_empty() {
                flow.paragraph(&Font::plain(size).elide(&one_line(&line), 3.0 * outer.size().x), Font::plain(size));
            }
        }
        flow.paragraph(&verdict.headline(), Font::bold(size).coloured(if verdict.is_clear() { INK } else { RED }));
        for note in findings::caveat(self.checked).iter().chain(notes) {
            flow.paragraph(note, Font::bold(size).coloured(RED));
        }
        for (rule, missing) in verdict.unchecked_summary(plan) {
            let font = Font::plain(size * 0.85).coloured(GREY);
            flow.paragraph(
                &font.elide(&format!("{} not checked: {missing}", rule.title()), 1.7 * outer.size().x),
                font,
            );
        }
        flow.y += 1.5;
        flow.area = outer;
        let frame = Bounds { min: point(outer.min.x, top), max: point(outer.max.x, flow.y) };
        flow.sheet().rectangle(Layer::Sheet, frame, None, Some(Pen::solid(INK, 0.35)));
    }

    fn draw_legend(&self, flow: &mut Flow, decks: &[DeckIndex], shows_units: bool) {
        let (plan, font, outline) = (self.checked.plan(), Font::plain(flow.font_size), Some(Pen::solid(INK, 0.12)));
        let key = |flow: &mut Flow, text: &str, fill: Option<Fill>, pen: Option<Pen>| {
            let top = flow.take(font.line_height() + 1.0);
            let swatch = Bounds { min: top, max: top + point(8.0, font.line_height()) };
            let text = font.elide(text, flow.area.size().x - 10.0);
            flow.sheet().rectangle(Layer::Sheet, swatch, fill, pen);
            flow.sheet().text(Layer::Sheet, top + point(10.0, 0.0), 0.0, &text, font);
            swatch
        };
        flow.heading(self.legend.by.name());
        let used = decks
            .iter()
            .flat_map(|&deck| self.lit_blocks(deck))
            .map(|block| self.legend.of_lot[block.lots[0]])
            .sorted()
            .dedup();
        for entry in used.take(MOST_LEGEND_ENTRIES) {
            let name = &self.legend.entries[entry].name;
            let port =
                if let Class::Named(id) = &self.legend.entries[entry].class { plan.port_index(id) } else { None };
            let long_name = port.and_then(|port| plan.ports[port].name.as_deref()).unwrap_or_default();
            key(flow, &format!("{name} {long_name}"), Some(cargo_fill(&self.legend, entry)), outline);
        }
        if decks.iter().flat_map(|&deck| &self.blocks[deck]).any(|block| !self.is_lit[block.lots[0]]) {
            key(flow, "Other cargo", Some(OTHER_CARGO), outline);
        }
        flow.y += 1.5;
        if shows_units {
            let swatch = key(flow, "Faces this way; electric", Some(WHITE.into()), outline);
            let (middle, tall) = (swatch.centre(), swatch.size().y);
            let nose = [point(3.7, 0.0), point(2.3, 0.3 * tall), point(2.3, -0.3 * tall)].map(|p| middle + p);
            flow.sheet().shape(Layer::Sheet, vec![nose.to_vec()], Some(GREY.into()), None);
            flow.sheet().shape(
                Layer::Sheet,
                vec![BOLT.map(|p| middle + p * point(1.2, -0.85) * tall).to_vec()],
                None,
                outline,
            );
        }
        let landing = key(flow, "Ramp landing, and its mouth", None, Some(LANDING));
        let mouth = [(-0.4, -0.5), (0.0, -0.5), (0.0, -0.25), (0.9, 0.0), (0.0, 0.25), (0.0, 0.5), (-0.4, 0.5)];
        let mouth = mouth.map(|(x, y)| point(landing.max.x + x, landing.centre().y + y * landing.size().y));
        flow.sheet().shape(Layer::Sheet, vec![mouth.to_vec()], Some(MOUTH), None);
        key(flow, "Pillar, casing or ramp", Some(STRUCTURE), None);
        key(flow, "Keep clear", Some(KEEP_CLEAR), outline);
        key(flow, "Stowed panel", Some(STOWED_PANEL), outline);
    }
}
