//! The overlap report's drawings, and the report as printed sheets.

use itertools::Itertools;

use super::deck_picture::DeckPicture;
use super::labels::Labels;
use super::page::{Flow, MARGIN, add_footers};
use super::sheet::{Fill, Font, GREY, INK, RED, Sheet};
use super::{Checked, Paper, findings};
use crate::check::{DeckView, Finding};
use crate::geometry::{Bounds, Point, point};
use crate::model::DeckIndex;
use crate::wording::counted;

const CARGO: Fill = Fill { colour: [0xd5, 0xe0, 0xea], hatch: None };
const CLOSE_UP: Point = point(64.0, 40.0);
/// More than this many units round a finding, or numbers on a deck, cannot be told apart.
const MOST_IN_A_CLOSE_UP: usize = 60;
const MOST_NUMBERS: usize = 600;
const RULER_HEIGHT: f64 = 9.0;

/// A deck with its findings marked and numbered.
pub(super) struct MarkedDeck<'a> {
    deck: DeckView<'a>,
    findings: Vec<(usize, &'a Finding)>,
    window: Bounds,
    scale: f64,
}

impl<'a> MarkedDeck<'a> {
    /// Each deck, top first, at a scale that fits `room`.
    pub fn all(checked: &'a Checked, room: Point) -> Vec<Self> {
        let ship = &checked.plan().ship;
        let whole = Bounds::around(ship.decks.iter().map(|deck| deck.outline.bounds()));
        let mut by_deck = findings::numbered(checked).into_group_map_by(|(_, finding)| finding.deck);
        let marked = |index: DeckIndex| {
            let (deck, own) = (checked.inspection.deck(index), ship.decks[index].outline.bounds());
            let own = Bounds { min: point(whole.min.x, own.min.y), max: point(whole.max.x, own.max.y) };
            let window = own.join(deck.index().extent()).grown(0.015 * whole.size().x);
            let findings = by_deck.remove(&Some(index)).unwrap_or_default();
            Self { deck, findings, window, scale: (room / window.size()).min_element() }
        };
        ship.decks_from_top().into_iter().map(marked).collect()
    }

    pub fn title(&self) -> String {
        let (id, units) = (&self.deck.plan.ship.decks[self.deck.deck].id, self.deck.units.len());
        format!("Deck {id}: {}, {}", counted(units, "unit"), counted(self.findings.len(), "finding"))
    }

    pub fn size(&self) -> Point {
        self.window.size() * self.scale + point(0.0, RULER_HEIGHT)
    }

    pub fn draw(&self, sheet: &mut Sheet, corner: Point) {
        let mut picture = DeckPicture::new(self.deck, self.window, corner, self.scale);
        picture.structure(sheet);
        picture.cargo(sheet, 0..self.deck.units.len(), |_| (CARGO, ""));
        picture.landings(sheet);
        picture.findings(sheet, self.findings.iter().map(|&(_, finding)| finding));
        picture.ruler(sheet, corner.y + self.size().y - RULER_HEIGHT);
        for &(number, finding) in self.findings.iter().take(MOST_NUMBERS) {
            let Some(at) = finding.position(self.deck.plan).map(|at| picture.on_sheet(at)) else { continue };
            let (lines, font) =
                ([number.to_string()], Font::bold(2.6).coloured(if finding.waived.is_some() { GREY } else { RED }));
            let size = Labels::size(&lines, font);
            if let Some(place) = picture.labels.find_room(at - point(0.0, 1.5 * self.scale + size.y), size, 2) {
                picture.labels.draw(sheet, place, at, &lines, font, font.colour);
            }
        }
    }
}

pub(super) fn close_up(checked: &Checked, finding: &Finding) -> Option<Sheet> {
    let deck = checked.inspection.deck(finding.deck?);
    let own: Vec<_> =
        finding.units.iter().filter_map(|id| deck.units.binary_search_by_key(id, |unit| unit.id).ok()).collect();
    let subject = Bounds::around(own.iter().map(|&unit| deck.index().bounds(unit))).grown(1.2);
    let scale = (CLOSE_UP / subject.size()).min_element();
    let window = Bounds::centred(subject.centre(), CLOSE_UP / scale);
    let (legs, mut around) = (finding.legs(deck.plan), Vec::new());
    deck.index().any(window, |unit| {
        around.extend((!own.contains(&unit) && deck.body(unit).profile.legs.meet(legs)).then_some(unit));
        around.len() >= MOST_IN_A_CLOSE_UP
    });

    let (mut sheet, mut picture) = (Sheet::new(CLOSE_UP), DeckPicture::new(deck, window, Point::ZERO, scale));
    picture.structure(&mut sheet);
    picture.cargo(&mut sheet, around.into_iter(), |_| ([0xec, 0xf0, 0xf4].into(), ""));
    picture.cargo(&mut sheet, own.iter().copied(), |_| (CARGO, ""));
    picture.findings(&mut sheet, std::iter::once(finding));
    for unit in own.iter().take(2).map(|&unit| deck.units[unit]) {
        picture.labels.add(&mut sheet, picture.on_sheet(unit.pose.at), unit.id.to_string(), Font::plain(2.4), 1);
    }
    Some(sheet)
}

pub(super) fn sheets(checked: &Checked, paper: Paper) -> Vec<Sheet> {
    let size = paper.on_its_side();
    let area = Bounds { min: Point::splat(MARGIN), max: size - MARGIN };
    let mut flow = Flow::new(Sheet::new(size), area, 2.8);
    flow.paragraph("Overlap report", Font::bold(6.0));
    flow.paragraph(&findings::provenance(checked), Font::plain(3.2).coloured(GREY));
    flow.y += 3.0;
    flow.paragraph(
        &checked.verdict.headline(),
        Font::bold(4.6).coloured(if checked.verdict.is_clear() { INK } else { RED }),
    );
    findings::caveat(checked).into_iter().for_each(|caveat| flow.paragraph(&caveat, Font::bold(3.2)));
    findings::for_reading(checked).iter().for_each(|table| flow.table(table));
    for deck in MarkedDeck::all(checked, area.size() - point(0.0, 30.0)).iter().filter(|deck| !deck.findings.is_empty())
    {
        flow.keep_together(deck.size().y + 12.0);
        flow.heading(&deck.title());
        let corner = flow.take(deck.size().y);
        deck.draw(flow.sheet(), corner);
    }
    add_footers(&mut flow.sheets, &format!("Overlap report · {}", findings::provenance(checked)));
    flow.sheets
}
