//! The papers for working one port: for the stevedores, and then for the chief officer.

use itertools::Itertools;

use super::condition::Condition;
use super::deck_picture::DeckPicture;
use super::page::{Flow, MARGIN, add_footers};
use super::sheet::{Colour, Fill, Font, GREY, Hatch, INK, Layer, Pen, RED, WHITE};
use super::{Cell, Checked, Leg, Paper, Plan, Sheet, View, cargo_facts, findings, totals, weights, work_tables};
use crate::check::name_some;
use crate::check::way::{Job, Operation, Raster, Sweep, Way, Work};
use crate::geometry::Solid;
use crate::geometry::{Bounds, Point, Region, point};
use crate::model::PortIndex;
use crate::summary::{Block, ColourBy, key_car, runs, shifted_at};
use crate::wording::counted;

const WAY: Colour = [0x0b, 0x3f, 0x91];
const STAYS_CLEAR: Fill = Fill { colour: [0xff, 0xfb, 0xd9], hatch: Some((Hatch::Falling, [0xd9, 0xc8, 0x6a])) };
/// No more ways than this are drawn on a deck.
const MOST_ARROWS: usize = 24;
const MOST_NAMED: usize = 40;
const NO_WAY_ADVICE: &str = "close up the file, or use skates";

pub(super) fn all(checked: &Checked, port: PortIndex, work: &[Work], paper: Paper) -> Vec<Sheet> {
    let mut sheets = work.iter().flat_map(|work| for_stevedores(checked, work, paper)).collect_vec();
    sheets.extend(for_chief_officer(checked, port, work.is_empty(), paper));
    add_footers(
        &mut sheets,
        &format!("Papers for {} · {}", checked.plan().ports[port].id, findings::provenance(checked)),
    );
    sheets
}

fn for_stevedores(checked: &Checked, work: &Work, paper: Paper) -> Vec<Sheet> {
    let (plan, inspection, is_load) = (checked.plan(), &checked.inspection, work.operation == Operation::Load);
    let title = format!("{} at {}", if is_load { "Loading" } else { "Discharge" }, plan.ports[work.port].id);
    // All of a discharge is for one port, so it is told apart by where it comes from.
    let view = View { colour_by: Some(if is_load { ColourBy::Discharge } else { ColourBy::Load }), ..View::default() };
    let mut condition = Condition::new(checked, work.operation.leg(work.port), &view, paper, title);
    if !is_load {
        condition.leg_name = plan.arrival_name(work.port);
    }
    condition.is_lit = inspection.profiles().iter().map(|lot| work.operation.moves(lot.legs, work.port)).collect();

    let tables = vec![
        work_tables::by_port(checked, work),
        work_tables::by_deck_and_hold(checked, work),
        work_tables::shifts(checked, work.port),
    ];
    let mut sheets = condition.overview(unordered_text(plan, work).as_slice(), tables, false, |_, _| {});
    let numbered = runs(work).zip(1..).collect_vec();
    let sweeps = Way::sweeps(inspection, work.jobs.iter().filter_map(|job| job.way.as_ref()))
        .into_iter()
        .into_group_map_by(|sweep| sweep.deck);
    for of_deck in numbered.chunk_by(|a, b| a.0[0].placement.deck == b.0[0].placement.deck) {
        let deck = of_deck[0].0[0].placement.deck;
        sheets.extend(deck_sheets(&condition, work, of_deck, sweeps.get(&deck).map_or(&[], Vec::as_slice)));
    }
    let heavy = work_tables::heavy(checked, work);
    if !heavy.rows.is_empty() {
        let mut flow = page(checked, paper, &condition.title);
        flow.tables([heavy]);
        sheets.extend(flow.sheets);
    }
    sheets
}

fn unordered_text(plan: &Plan, work: &Work) -> Option<String> {
    if plan.ship.ramps.is_empty() {
        return Some("The ship has no ramps, so no way was looked for.".into());
    }
    let ids =
        work.jobs.iter().filter(|job| job.way.is_none()).map(|job| job.placement.unit.id.0).sorted().collect_vec();
    let span =
        |ids: &[u64]| if let [first, .., last] = ids { format!("{first} to {last}") } else { ids[0].to_string() };
    let spans = ids.chunk_by(|a, b| a + 1 == *b).map(span).collect_vec();
    let more = if spans.len() > MOST_NAMED { ", and others that the order of work lists" } else { "" };
    let named = spans.iter().take(MOST_NAMED).join(", ");
    (!ids.is_empty()).then(|| {
        format!(
            "No order gives a way to {}: {named}{more}. They are marked X: {NO_WAY_ADVICE}.",
            counted(ids.len(), "unit")
        )
    })
}

/// For the planner, who can still change the stow.
pub(super) fn no_way_warning(plan: &Plan, all: &[Work]) -> Option<String> {
    let stuck = all.iter().flat_map(|work| &work.jobs).filter(|job| job.way.is_none());
    let ids = stuck.map(|job| job.placement.unit.id).sorted().dedup().collect_vec();
    (!ids.is_empty() && !plan.ship.ramps.is_empty()).then(|| {
        format!(
            "Too tight among the others to be driven in the order of work: {} ({}). The papers say so.",
            counted(ids.len(), "unit"),
            name_some(&ids)
        )
    })
}

/// `runs` are those of one deck, each with its number.
fn deck_sheets(condition: &Condition, work: &Work, runs: &[(&[Job], usize)], sweeps: &[Sweep]) -> Vec<Sheet> {
    let inspection = &condition.checked.inspection;
    let view = inspection.deck(runs[0].0[0].placement.deck);
    let index = |job: &Job| view.units.partition_point(|unit| unit.id < job.placement.unit.id);
    let blocks = runs.iter().map(|(run, _)| Block::of(view, run.iter().map(index).collect())).collect_vec();
    let numbered = runs.iter().map(|run| run.1).zip(&blocks).collect_vec();
    let keys = runs.iter().map(|(run, _)| key_car(work.operation, run)).collect_vec();

    let mut table = condition.block_table(view.deck, &numbered);
    table.title = "Blocks, in the order of work".into();
    table.columns.push("Key car".into());
    for (row, key) in table.rows.iter_mut().zip(&keys) {
        row.push(if key.way.is_some() { Cell::Code(key.placement.unit.id.0 as i64) } else { "no way".into() });
    }
    table.total.iter_mut().for_each(|total| total.push(Cell::Empty));
    let (key, end) = if work.operation == Operation::Load { ("last in", "from") } else { ("first out", "to") };
    table = table.with_note(format!("A key car, marked K, is the {key} of its block. Arrows show its way {end} the ramp. The yellow, hatched ground is driven over, and must stay clear."));

    let is_stuck = |job: &&Job| job.way.is_none() && !inspection.plan().ship.ramps.is_empty();
    let stuck = runs.iter().flat_map(|run| run.0).filter(is_stuck).collect_vec();
    if !stuck.is_empty() {
        table = table.with_note(format!("X marks a unit that has too little room to be driven: {NO_WAY_ADVICE}."));
    }
    let under = |picture: &DeckPicture, sheet: &mut Sheet| {
        let mut driven = Raster::over(view.site().plating.bounds(), false);
        sweeps.iter().for_each(|sweep| driven.paint_near(sweep.frame, sweep.area, 0.35, true));
        let driven = Region::union(driven.rectangles(|is_driven| is_driven).into_iter().map(Region::rectangle));
        let driven = view.site().plating.clip(&driven.without_holes_under(30.0).simplified(0.5));
        picture.area(sheet, Layer::Ways, driven, Some(STAYS_CLEAR), Pen::solid([0xd9, 0xc8, 0x6a], 0.1));
    };
    let over = |picture: &mut DeckPicture, sheet: &mut Sheet| {
        for (key, block) in keys.iter().zip(&blocks).filter(|(key, _)| key.way.is_some()).take(MOST_ARROWS) {
            let route = key.way.iter().flat_map(|way| way.poses(inspection).drives).next();
            let mut line = route.iter().flat_map(|drive| &drive.poses).map(|pose| pose.at).collect_vec();
            // Far down a ramp to the quay, it would leave the sheet.
            line.retain(|&at| view.site().plating.bounds().grown(2.0).contains(at));
            if work.operation == Operation::Load {
                line.reverse();
            }
            picture.arrows(sheet, &line, WAY);
            picture.area(sheet, Layer::Ways, block.outline(view), None, Pen::solid(INK, 0.3));
        }
        let shifted = shifted_at(&condition.checked.verdict, work.port);
        let keys = keys.iter().filter(|key| key.way.is_some()).map(|key| (key.placement.unit, "K", WAY));
        let shifts = view.units.iter().filter(|unit| shifted.contains(&unit.id)).map(|unit| (*unit, "S", RED));

        for (unit, letter, colour) in keys.chain(shifts).chain(stuck.iter().map(|job| (job.placement.unit, "X", RED))) {
            picture.area(
                sheet,
                Layer::Ways,
                inspection.body(&unit).footprint().region(),
                Some(colour.into()),
                Pen::solid(WHITE, 0.15),
            );
            let font = Font::bold((1.5 * picture.scale).clamp(1.6, 2.8)).coloured(WHITE);
            sheet.text(
                Layer::Ways,
                picture.on_sheet(unit.pose.at) - point(0.0, font.line_height() / 2.0),
                0.5,
                letter,
                font,
            );
        }
    };
    condition.deck_sheets(view.deck, &numbered, vec![table], under, over)
}

/// A sheet of tables, with its heading.
pub(super) fn page(checked: &Checked, paper: Paper, title: &str) -> Flow {
    let size = paper.on_its_side();
    let mut flow = Flow::new(
        Sheet::new(size),
        Bounds { min: Point::splat(MARGIN), max: size - MARGIN },
        (size.x / 150.0).max(2.1),
    );
    flow.paragraph(title, Font::bold(size.x / 70.0));
    flow.paragraph(&findings::provenance(checked), Font::plain(flow.font_size * 1.15).coloured(GREY));
    flow
}

fn for_chief_officer(checked: &Checked, port: PortIndex, is_idle: bool, paper: Paper) -> Vec<Sheet> {
    let (plan, inspection, verdict) = (checked.plan(), &checked.inspection, &checked.verdict);
    // She leaves her last port empty, and it is her arrival that counts.
    let (leg, name) = match Leg::leaving(port) {
        leg if inspection.aboard(leg).units > 0 => (leg, plan.leg_name(leg)),
        _ => (Leg::arriving_at(port), plan.arrival_name(port)),
    };
    let mut flow = page(checked, paper, &format!("For the chief officer: {name}")).going_on_in(2);
    let font = Font::bold(flow.font_size * 1.15);
    flow.paragraph(&verdict.headline(), font.coloured(if verdict.is_clear() { INK } else { RED }));
    findings::caveat(checked).into_iter().for_each(|caveat| flow.paragraph(&caveat, font.coloured(RED)));
    if is_idle {
        flow.paragraph(&format!("No cargo is worked at {}.", plan.ports[port].id), font);
    }
    flow.divide(2);
    flow.tables([
        weights::holds(inspection, leg),
        weights::stability(inspection),
        totals::electric(inspection, Some(leg)),
        cargo_facts::dangerous_goods(inspection, Some(leg)),
        work_tables::panels(plan),
    ]);
    flow.sheets
}
