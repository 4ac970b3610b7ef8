use std::io::Cursor;
use std::sync::Arc;

use calamine::{Data, Reader};
use deckplan::format::{read_plan, samples};
use deckplan::geometry::{Bounds, Pose};
use deckplan::model::{Deck, Leg, Lot, Placement, Plan, Port};
use deckplan::progress::Progress;
use deckplan::report::{Checked, ExportFormat, Paper, ReportFormat, View};
use resvg::usvg;

use crate::support::driver::Driver;
use crate::support::*;

fn export(plan: &Checked, format: ExportFormat, leg: Option<Leg>) -> Vec<u8> {
    plan.export(format, &View::of(leg), Paper::A3, &Progress::default()).unwrap().bytes
}

fn report(plan: &Checked, format: ReportFormat) -> Vec<u8> {
    plan.overlap_report(format, Paper::A4, &Progress::default()).unwrap().bytes
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

fn sheet(workbook: &[u8], name: &str) -> Vec<Vec<Data>> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(workbook)).unwrap();
    assert!(book.worksheet_formula(name).unwrap().used_cells().next().is_none());
    book.worksheet_range(name).unwrap().rows().map(<[Data]>::to_vec).collect()
}

fn records(bytes: &[u8]) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(bytes).records().map(Result::unwrap).collect()
}

#[test]
fn totals_agree_across_the_window_and_every_format() {
    let plan = checked(samples::example_plan());
    let mut window = Driver::on(plan.plan().clone());
    for (leg, name, units, tonnes) in
        [(None, "All cargo", 3_736, 7_772.2), (Some(Leg(1)), "Leaving DEBRV", 1_668, 2_931.8)]
    {
        let (count, weight) = (deckplan::wording::thousands(units), deckplan::wording::tonnes(tonnes));
        window.press(name).expect(&count).expect(&weight);

        let list = records(&export(&plan, ExportFormat::Csv, leg));
        let listed: f64 = list.iter().map(|unit| unit[14].parse::<f64>().unwrap()).sum();
        assert!(list.len() == units && (listed - tonnes).abs() < 0.01);
        let workbook = export(&plan, ExportFormat::Xlsx, leg);
        assert_eq!(sheet(&workbook, "Units").iter().filter(|row| matches!(row[8], Data::Float(_))).count(), units);
        assert!(
            sheet(&workbook, "Load by discharge")
                .last()
                .unwrap()
                .ends_with(&[Data::Float(units as f64), Data::Float(tonnes)])
        );

        let line = format!("{count} units aboard, {weight}");
        assert!(text(export(&plan, ExportFormat::Svg, leg)).contains(&line));
        let drawing = export(&plan, ExportFormat::Dxf, leg);
        assert!(!String::from_utf8_lossy(&drawing).contains("AcDb"), "R12 has no subclasses");
        let drawing = dxf::Drawing::load(&mut &drawing[..]).unwrap();
        assert_eq!(drawing.entities().filter(|entity| entity.common.layer.starts_with("CARGO_")).count(), units);
        assert!(
            drawing
                .entities()
                .any(|entity| matches!(&entity.specific, dxf::entities::EntityType::Text(text) if text.value == line))
        );
        let pdf = lopdf::Document::load_mem(&export(&plan, ExportFormat::Pdf, leg)).unwrap();
        let first_page: String = pdf.extract_text(&[1]).unwrap().split_whitespace().collect();
        assert!(first_page.contains(&line.replace(' ', "")), "{first_page}");
    }
    let on_departure = [
        Data::String("Leaving GBSOU".into()),
        Data::String("All decks".into()),
        Data::Float(3_736.0),
        Data::Float(7_772.2),
    ];
    assert!(
        sheet(&export(&plan, ExportFormat::Xlsx, None), "Weights and centres")
            .iter()
            .any(|row| row.starts_with(&on_departure))
    );
}

#[test]
fn centres_are_weighted_means() {
    let mut plan = barge(&[(10.0, -2.0, 0.0), (40.0, 5.0, 0.0)]);
    (deck_mut(&mut plan).floor, lot_mut(&mut plan, 0).weight, lot_mut(&mut plan, 0).height) =
        (Some(10.0), Some(1.0), Some(1.5));
    let heavy =
        plan.add_lot(deckplan::model::Lot { id: "heavy".into(), weight: Some(2.0), height: Some(3.0), ..car() });
    plan.place(DeckIndex(0), heavy, [deckplan::geometry::Pose::new(25.0, 0.5, 0.0)]);
    let rows = sheet(&export(&checked(plan), ExportFormat::Xlsx, None), "Weights and centres");
    assert_eq!(rows.last().unwrap()[6..9], [25.0, 1.0, 10.9].map(Data::Float));
}

#[test]
fn every_form_of_the_report_holds_the_verdict_the_findings_and_what_was_not_checked() {
    let plan = checked(read_plan(&fixture("one-of-each.ron")).unwrap());
    let workbook = report(&plan, ReportFormat::Xlsx);
    let cells = ["Verdict", "Findings", "Not checked"]
        .map(|name| sheet(&workbook, name).concat().iter().map(Data::to_string).collect::<String>());
    let pdf = lopdf::Document::load_mem(&report(&plan, ReportFormat::Pdf)).unwrap();
    let pages = pdf.extract_text(&pdf.get_pages().into_keys().collect::<Vec<_>>()).unwrap();
    for form in [ReportFormat::Html, ReportFormat::Csv, ReportFormat::Json]
        .map(|format| text(report(&plan, format)))
        .into_iter()
        .chain([cells.concat(), pages])
    {
        let form: String = form.split_whitespace().collect();
        for part in ["8findings,3rulesnotchecked", "3.14m²,1.804mdeep", "lotvanhasnoaxleload"] {
            assert!(form.contains(part), "{part} is not in {form}");
        }
    }
    let page = text(report(&plan, ReportFormat::Html));
    assert_eq!((page.matches("<svg").count(), page.contains("src="), page.contains("href=")), (1 + 8, false, false));
}

#[test]
fn users_text_stays_text() {
    let mut plan = barge(&[(10.0, 0.0, 0.0), (11.0, 0.0, 0.0)]);
    let markup = "</text><script>&\u{1}%%d";
    (lot_mut(&mut plan, 0).id, lot_mut(&mut plan, 0).name) = ("=1+2".into(), Some(markup.into()));
    (plan.name, deck_mut(&mut plan).id) = (Some(markup.into()), "x;@<b>".into());
    let plan = checked(plan);
    for page in [text(report(&plan, ReportFormat::Html)), text(export(&plan, ExportFormat::Svg, None))] {
        assert!(!page.contains("<script") && !page.contains("<b>") && page.contains("script"));
    }
    usvg::Tree::from_data(&export(&plan, ExportFormat::Svg, None), &usvg::Options::default()).unwrap();
    let unit = &records(&export(&plan, ExportFormat::Csv, None))[0];
    assert_eq!((&unit[1], &unit[5]), ("'=1+2", "x;'@<b>"));
    assert_eq!(sheet(&export(&plan, ExportFormat::Xlsx, None), "Units")[1][1], Data::String("=1+2".into()));
    assert!(export(&plan, ExportFormat::Png, None).starts_with(b"\x89PNG"));
}

#[test]
fn a_letter_that_no_font_has_is_reported() {
    let plan = checked(Plan { name: Some("Voyage \u{10FF00}".into()), ..barge(&[]) });
    assert!(
        plan.export(ExportFormat::Pdf, &View::of(None), Paper::Letter, &Progress::default())
            .unwrap()
            .warning
            .unwrap()
            .contains('\u{10FF00}')
    );
}

#[test]
fn no_label_lies_over_another() {
    let drawing =
        dxf::Drawing::load(&mut &export(&checked(samples::example_plan()), ExportFormat::Dxf, None)[..]).unwrap();
    let plates = drawing.entities().filter_map(|entity| match &entity.specific {
        dxf::entities::EntityType::Polyline(line) if entity.common.layer == "LABELS" && line.is_closed() => {
            Some(Bounds::of(line.vertices().map(|vertex| (vertex.location.x, vertex.location.y).into())))
        }
        _ => None,
    });
    let plates: Vec<_> = plates.collect();
    assert!(plates.len() > 20, "{}", plates.len());
    assert!(plates.iter().enumerate().all(|(index, plate)| !plates[..index].iter().any(|other| other.meets(*plate))));
}

#[test]
fn no_figure_is_broken_over_lines_however_many_ports_there_are() {
    let lots = (1..30).map(|port| Lot {
        id: format!("L{port}"),
        weight: Some(99.9),
        load: Some("P0".into()),
        discharge: Some(format!("P{port}")),
        ..generate::class("RT43")
    });
    let mut plan = generate::plan_on(Deck::new("1", generate::rectangle(0.0, -5.0, 200.0, 10.0)), lots);
    plan.ports = Arc::new((0..30).map(|port| Port::new(format!("P{port}"))).collect());
    plan.add_copies(
        (0..29).map(|lot| Placement::new(DeckIndex(0), LotIndex(lot), Pose::new(5.0 + 5.0 * lot as f64, 0.0, 0.0))),
    );
    let svg = text(export(&checked(plan), ExportFormat::Svg, None));
    // From the one load port and from all; on the one deck and on all.
    assert_eq!(svg.matches(">2,897.1<").count(), 4);
    assert!(svg.contains(">P29<"));
}

#[test]
fn a_place_that_is_used_twice_adds_a_sheet_for_each_fullest_departure() {
    let pages = |second: (&str, &str)| {
        let lot = |(load, discharge): (&str, &str), id: &str| Lot {
            id: id.into(),
            load: Some(load.into()),
            discharge: Some(discharge.into()),
            ..car()
        };
        let (ports, lots) =
            (Arc::new(Port::list("A B C").into()), Arc::new(vec![lot(("A", "B"), "1"), lot(second, "2")].into()));
        let mut plan = Plan { ports, lots, ..barge(&[(10.0, 0.0, 0.0)]) };
        plan.place(DeckIndex(0), LotIndex(1), [Pose::new(20.0, 0.0, 0.0)]);
        lopdf::Document::load_mem(&export(&checked(plan), ExportFormat::Pdf, None)).unwrap().get_pages().len()
    };
    assert_eq!([pages(("A", "C")), pages(("B", "C"))], [2, 4]);
}

#[test]
fn cargo_with_no_power_type_is_not_printed_as_free_of_electric_vehicles() {
    let svg = text(export(&checked(barge(&[(10.0, 0.0, 0.0)])), ExportFormat::Svg, None));
    assert!(svg.contains("No power type is given for 1 unit"));
}

#[test]
fn cars_booked_a_line_each_print_as_they_do_booked_as_one_lot() {
    let printed = |lots: usize| {
        let lot = |number: usize| Lot { id: format!("V{number}"), count: Some(400 / lots as u32), ..class("HATCH") };
        let mut plan = plan_on(Deck::new("1", rectangle(0.0, -16.0, 200.0, 32.0)), (0..lots).map(lot));
        let pose = |unit: usize| Pose::new(5.0 + 4.6 * (unit / 16) as f64, -15.0 + 1.9 * (unit % 16) as f64, 0.0);
        plan.add_copies((0..400).map(|unit| Placement::new(DeckIndex(0), LotIndex(unit % lots), pose(unit))));
        let plan = checked(plan);
        assert!(text(export(&plan, ExportFormat::Svg, None)).contains(">400 × Hatchback<"));
        (plan.stow_sheets(&View::of(None), Paper::A4).len(), plan.report_sheets(Paper::A4).len())
    };
    assert_eq!([printed(400), printed(200)], [printed(1); 2]);
}
