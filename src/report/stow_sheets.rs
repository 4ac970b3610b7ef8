//! The stow plan: all decks on one sheet, then a larger sheet for each.

use itertools::Itertools;

use super::deck_picture::{BOLT, DeckPicture, KEEP_CLEAR, LANDING, MOUTH, STOWED_PANEL, STRUCTURE, cargo_fill};
use super::page::{Flow, MARGIN, add_footers};
use super::sheet::{Fill, Font, GREY, INK, Layer, Pen, RED, Sheet, WHITE};
use super::table::row;
use super::{Cell, Checked, Paper, Table, block_labels, cargo_facts, findings, totals};
use crate::check::Tally;
use crate::geometry::{Bounds, Point, point};
use crate::model::{DeckIndex, Leg, Lot, LotIndex, PerDeck};
use crate::summary::{self, Block, Class, ColourBy, Legend};
use crate::wording::{counted, one_line};

const MOST_LEGEND_ENTRIES: usize = 20;

pub(super) struct StowPlan<'a> {
    checked: &'a Checked,
    leg: Option<Leg>,
    paper: Paper,
    legend: Legend,
    tallies: PerDeck<Tally>,
    blocks: PerDeck<Vec<Block>>,
    /// Of all decks.
    extent: Bounds,
}

impl<'a> StowPlan<'a> {
    pub fn new(checked: &'a Checked, leg: Option<Leg>, paper: Paper) -> Self {
        let (plan, inspection) = (checked.plan(), &checked.inspection);
        let is_aboard = |lot: LotIndex| inspection.profiles()[lot].legs.show_on(leg);
        Self {
            legend: Legend::new(plan, ColourBy::usual(plan)),
            tallies: summary::by_deck(inspection, leg),
            blocks: inspection.decks().map(|deck| summary::blocks(deck, is_aboard)).collect(),
            extent: Bounds::around(plan.ship.decks.iter().map(|deck| deck.outline.bounds())),
            checked,
            leg,
            paper,
        }
    }

    pub fn all_sheets(&self) -> Vec<Sheet> {
        let decks = self.checked.plan().ship.decks_from_top().into_iter().flat_map(|deck| self.deck_sheets(deck));
        let departures =
            self.fullest_legs().into_iter().map(|leg| Self::new(self.checked, Some(leg), self.paper).overview());
        let mut sheets: Vec<_> = self.overview_sheets().into_iter().chain(departures).chain(decks).collect();
        // A plan of all cargo may have sheets of single departures, which their title blocks name.
        let departure = self.leg.map(|_| format!(" · {}", self.departure())).unwrap_or_default();
        add_footers(&mut sheets, &format!("Stow plan · {}{departure}", findings::provenance(self.checked)));
        sheets
    }

    pub fn overview(&self) -> Sheet {
        self.overview_sheets().swap_remove(0)
    }

    /// Where places are used twice, the sheet of all cargo shows one unit over another. These legs, each the last
    /// before a discharge, then show it all between them.
    fn fullest_legs(&self) -> Vec<Leg> {
        let profiles = self.checked.inspection.profiles();
        let shown = || self.blocks.iter().flatten().map(|block| profiles[block.lots[0]].legs);
        let loadings = shown().map(|legs| legs.first).sorted().dedup().chain([Leg(usize::MAX)]).tuple_windows();
        let fullest = loadings.filter(|&(leg, next)| shown().any(|legs| (leg..next).contains(&legs.last)));
        let legs = fullest.map(|(leg, _)| leg).collect_vec();
        if self.leg.is_none() && legs.len() > 1 { legs } else { Vec::new() }
    }

    fn departure(&self) -> String {
        self.leg.map_or("All cargo of the voyage".into(), |leg| self.checked.plan().leg_name(leg))
    }

    /// The whole ship's length, and this deck's breadth.
    fn window(&self, deck: DeckIndex) -> Bounds {
        let own = self.checked.plan().ship.decks[deck].outline.bounds();
        Bounds { min: point(self.extent.min.x, own.min.y), max: point(self.extent.max.x, own.max.y) }
    }

    /// One sheet, and more only if the tables beside the decks run over.
    fn overview_sheets(&self) -> Vec<Sheet> {
        let (ship, size) = (&self.checked.plan().ship, self.paper.upright());
        // Everything is laid out for A3, and shrinks with the paper.
        let unit = size.x / 297.0;
        let (side, captions, ruler) = (64.0 * unit, 24.0 * unit, 10.0);
        let order = ship.decks_from_top();
        let room = size - 2.0 * MARGIN - point(side + captions + 4.0, 2.0 * ruler);
        let least_gap = (room.y / order.len() as f64 / 12.0).min(2.0);
        let breadths: f64 = order.iter().map(|&deck| self.window(deck).size().y).sum();
        let scale = (room.x / self.extent.size().x).min((room.y - least_gap * order.len() as f64) / breadths);
        let gap = ((room.y - breadths * scale) / order.len() as f64).min(14.0);

        let mut sheet = Sheet { scale, ..Sheet::new(size) };
        let mut corner = point(MARGIN + captions, MARGIN + ruler);
        for (row, &deck) in order.iter().enumerate() {
            let mut picture = self.draw_deck(&mut sheet, deck, corner, scale);
            block_labels::in_place(&mut picture, &mut sheet, &self.blocks[deck], Font::plain((2.1 * unit).max(1.7)));
            let height = self.window(deck).size().y * scale;
            let column = Bounds { min: point(MARGIN, corner.y), max: point(corner.x - 1.0, corner.y + height + gap) };
            let mut flow = Flow::new(sheet, column, 2.3 * unit);
            flow.paragraph(&format!("Deck {}", ship.decks[deck].id), Font::bold(3.2 * unit));
            self.deck_facts(deck).iter().for_each(|fact| flow.paragraph(fact, Font::plain(2.2 * unit)));
            sheet = flow.sheets.swap_remove(0);
            if row == 0 {
                picture.ruler(&mut sheet, MARGIN);
            }
            corner.y += height + gap;
            if row + 1 == order.len() {
                picture.ruler(&mut sheet, corner.y - gap + 2.0);
            }
        }

        let column = Bounds { min: point(size.x - MARGIN - side, MARGIN), max: size - MARGIN };
        let mut flow = Flow::new(sheet, column, (2.5 * unit).max(1.9));
        self.title_block(&mut flow, "Stow plan");
        self.draw_legend(&mut flow);
        flow.table(&totals::voyage(&self.checked.inspection, self.leg));
        flow.table(&totals::decks_in_brief(&self.checked.inspection, self.leg));
        flow.table(&totals::electric(&self.checked.inspection, self.leg));
        for table in [
            cargo_facts::dangerous_goods(&self.checked.inspection, self.leg),
            cargo_facts::directions(self.checked.plan()),
        ] {
            if !table.rows.is_empty() {
                flow.table(&table);
            }
        }
        flow.sheets
    }

    fn deck_sheets(&self, deck: DeckIndex) -> Vec<Sheet> {
        let (size, window) = (self.paper.on_its_side(), self.window(deck));
        let (unit, area) = (size.x / 420.0, Bounds { min: Point::splat(MARGIN), max: size - MARGIN });
        let scale = (area.size() * point(1.0, 0.45) / window.size()).min_element();
        let mut flow = Flow::new(Sheet { scale, ..Sheet::new(size) }, area, (2.8 * unit).max(2.1));
        let title = format!("Deck {}", self.checked.plan().ship.decks[deck].id);
        flow.paragraph(&title, Font::bold(7.0 * unit));
        flow.paragraph(&self.deck_facts(deck).join(" · "), Font::plain(3.4 * unit));
        let (font, height) = (Font::plain((2.8 * unit).max(2.0)), window.size().y * scale);
        let band = block_labels::band_height(font);
        let corner = flow.take(height + 2.0 * band + 14.0) + point(0.0, 2.0 + band);
        let mut picture = self.draw_deck(flow.sheet(), deck, corner, scale);
        block_labels::numbered(&mut picture, flow.sheet(), &self.blocks[deck], font);
        picture.name_panel_settings(flow.sheet());
        picture.ruler(flow.sheet(), corner.y + height + band + 1.5);

        let (below, side) = (flow.y, 70.0 * unit.max(0.8));
        let column = Bounds { min: point(area.max.x - side, below + 4.0), max: area.max };
        let mut beside = Flow::new(flow.sheets.swap_remove(0), column, flow.font_size * 0.9);
        self.title_block(&mut beside, &title);
        self.draw_legend(&mut beside);
        flow.sheets.push(beside.sheets.swap_remove(0));
        flow.area.max.x -= side + 8.0;
        flow.table(&self.block_table(deck));
        flow.sheets
    }

    fn deck_facts(&self, deck: DeckIndex) -> Vec<String> {
        let (own, tally) = (&self.checked.plan().ship.decks[deck], self.tallies[deck]);
        let height = self.checked.inspection.deck(deck).site().height_text();
        let settings = own.panels.iter().filter(|panel| panel.setting != 0).counts_by(|panel| &panel.position().id);
        let panels =
            settings.into_iter().sorted().map(|(position, count)| format!("{} {position}", counted(count, "panel")));
        let electric = (tally.electric > 0).then(|| format!("{} electric", tally.electric));
        height
            .into_iter()
            .chain([counted(tally.units, "unit"), tally.weight_text()])
            .chain(electric)
            .chain(panels)
            .collect()
    }

    fn draw_deck(&self, sheet: &mut Sheet, deck: DeckIndex, corner: Point, scale: f64) -> DeckPicture<'_> {
        let mut picture = DeckPicture::new(self.checked.inspection.deck(deck), self.window(deck), corner, scale);
        picture.structure(sheet);
        picture.hold_lines(sheet);
        picture.cargo(sheet, self.blocks[deck].iter().flat_map(|block| block.units.iter().copied()), |lot| {
            (cargo_fill(&self.legend, self.legend.of_lot[lot]), &self.legend.entry(lot).name)
        });
        picture.landings(sheet);
        picture.dangerous_goods(sheet, self.blocks[deck].iter().flat_map(|block| block.units.iter().copied()));
        picture.name_ramps_and_zones(sheet);
        picture
    }

    fn block_table(&self, deck: DeckIndex) -> Table {
        let (plan, view) = (self.checked.plan(), self.checked.inspection.deck(deck));
        let rows = self.blocks[deck].iter().zip(1_usize..).map(|(block, number)| {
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
                holds,
                ends.iter().filter_map(|&x| plan.ship.frame_at(x)).join(" to "),
                format!("{:.1} to {:.1}", ends[0], ends[1]),
                facing.sorted().dedup().join(", "),
                lot.power.map(|power| power.name()),
            ]
        });
        let columns =
            ["Block", "Ports", "Lot", "Name", "Units", "Tonnes", "Holds", "Frames", "x (m)", "Facing", "Power"];
        let tally = self.tallies[deck];
        let total = row!["", "", "", "All", tally.units, Cell::number(tally.tonnes, 1), "", "", "", "", ""];
        Table::new("Blocks", columns, rows).with_total(total)
    }

    fn title_block(&self, flow: &mut Flow, title: &str) {
        let (plan, verdict, size) = (self.checked.plan(), &self.checked.verdict, flow.font_size);
        let (outer, top) = (flow.area, flow.y);
        flow.area = Bounds { min: outer.min + point(2.0, 0.0), max: outer.max - point(2.0, 0.0) };
        flow.y += 1.5;
        flow.paragraph(title, Font::bold(size * 2.0));
        flow.paragraph(&plan.ship.name, Font::bold(size * 1.3));
        let all: Tally = self.tallies.iter().copied().sum();
        let revision = plan
            .revision
            .iter()
            .map(|own| format!("Revision {own}"))
            .chain([self.checked.date.to_string()])
            .join(" · ");
        let cargo = format!("{}, {}", counted(all.units, "unit"), all.weight_text());
        let rotation = plan.ports.iter().map(|port| &port.id).join(" > ");
        for line in [plan.name.clone().unwrap_or_default(), revision, rotation, self.departure(), cargo] {
            if !line.is_empty() {
                flow.paragraph(&Font::plain(size).elide(&one_line(&line), 3.0 * outer.size().x), Font::plain(size));
            }
        }
        flow.paragraph(&verdict.headline(), Font::bold(size).coloured(if verdict.is_clear() { INK } else { RED }));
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

    fn draw_legend(&self, flow: &mut Flow) {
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
        let used = self.blocks.iter().flatten().map(|block| self.legend.of_lot[block.lots[0]]).sorted().dedup();
        for entry in used.take(MOST_LEGEND_ENTRIES) {
            let name = &self.legend.entries[entry].name;
            let port =
                if let Class::Named(id) = &self.legend.entries[entry].class { plan.port_index(id) } else { None };
            let long_name = port.and_then(|port| plan.ports[port].name.as_deref()).unwrap_or_default();
            key(flow, &format!("{name} {long_name}"), Some(cargo_fill(&self.legend, entry)), outline);
        }
        flow.y += 1.5;
        let swatch = key(flow, "Faces this way; electric", Some(WHITE.into()), outline);
        let (middle, tall) = (swatch.centre(), swatch.size().y);
        let nose = [point(3.7, 0.0), point(2.3, 0.3 * tall), point(2.3, -0.3 * tall)].map(|p| middle + p);
        flow.sheet().shape(Layer::Sheet, vec![nose.to_vec()], Some(INK.into()), None);
        flow.sheet().shape(
            Layer::Sheet,
            vec![BOLT.map(|p| middle + p * point(1.2, -0.85) * tall).to_vec()],
            None,
            outline,
        );
        let landing = key(flow, "Ramp landing, and its mouth", None, Some(LANDING));
        let mouth = [(-0.4, -0.5), (0.0, -0.5), (0.0, -0.25), (0.9, 0.0), (0.0, 0.25), (0.0, 0.5), (-0.4, 0.5)];
        let mouth = mouth.map(|(x, y)| point(landing.max.x + x, landing.centre().y + y * landing.size().y));
        flow.sheet().shape(Layer::Sheet, vec![mouth.to_vec()], Some(MOUTH), None);
        key(flow, "Pillar, casing or ramp", Some(STRUCTURE), None);
        key(flow, "Keep clear", Some(KEEP_CLEAR), outline);
        key(flow, "Stowed panel", Some(STOWED_PANEL), outline);
    }
}
