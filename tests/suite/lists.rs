//! Booking lists as offices really send them: every row is accounted for, and nothing is guessed.

use deckplan::import::bookings::{Choices, HiddenRows, List, ListError, Proposal, Status};
use deckplan::model::{Plan, Port, Power};
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use crate::support::*;

const HEADER: &str = "Booking,Model,Qty,L (m),W (m)";

fn proposal(text: &str) -> Proposal {
    propose(&sample_ship(), text.as_bytes(), &Choices::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Each lot's id and count, or else the first fault.
fn booked(proposal: &Proposal) -> String {
    let lots = proposal.bookings.iter().map(|booking| format!("{}={}", booking.lot.id, booking.lot.count.unwrap()));
    proposal.faults.first().map_or_else(|| lots.collect::<Vec<_>>().join(" "), ToString::to_string)
}

fn imported(text: &str) -> Plan {
    let mut plan = sample_ship();
    proposal(text).apply(&mut plan, &[]);
    plan
}

fn workbook(change: impl FnOnce(&mut Worksheet)) -> Workbook {
    let mut workbook = Workbook::new();
    let rows = [["Booking", "Qty", "L (m)", "W (m)"], ["B1", "10", "4.3", "1.8"], ["B2", "20", "4.7", "1.9"]];
    change(workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap());
    workbook
}

fn read(mut workbook: Workbook, choices: Choices) -> Result<String, ListError> {
    propose(&sample_ship(), &workbook.save_to_buffer().unwrap(), &choices).map(|proposal| booked(&proposal))
}

#[test]
fn totals_are_told_from_bookings_and_checked() {
    let shippers =
        "Shipper,Make,Qty,L (m),W (m)\nSummit Motors,SUV,20,4.7,1.9\nTotal Auto Export,Van,5,5.9,2\nTotal,,25";
    assert_eq!(booked(&proposal(shippers)), "L1=20 L2=5");
    for (totals, result) in [
        (",TOTAL,30,9,3.7", "B1=10 B2=20"),
        (",,30,9,3.7", "B1=10 B2=20"),
        (",SUV Total,20\n,Grand Total,30", "B1=10 B2=20"),
        ("合计,,30", "B1=10 B2=20"),
        ("Total,,45", "C4: the total is 45, but the rows above come to 30"),
    ] {
        let proposal = proposal(&format!("{HEADER}\nB1,Hatch,10,4.3,1.8\nB2,SUV,20,4.7,1.9\n{totals}"));
        assert_eq!(booked(&proposal), result, "{totals}");
        assert_eq!(proposal.passed_over.len() + proposal.faulty_rows(), totals.lines().count());
    }
}

#[test]
fn what_could_mean_two_things_is_asked() {
    for (rows, cause) in [
        (
            "B1,Hatch,10,4.3,1.8\n\nCANCELLED BOOKINGS\nB2,SUV,20,4.7,1.9",
            "A5: it is not clear whether \"CANCELLED BOOKINGS\"",
        ),
        ("#REF!,Hatch,10,4.3,1.8", "A2: the cell holds the error #REF!"),
        ("1.23457E+11,Hatch,10,4.3,1.8", "A2: a spreadsheet has rounded"),
        ("B1,Hatch,1,1.9,2.7", "E2: it is wider than it is long"),
    ] {
        let result = booked(&proposal(&format!("{HEADER}\n{rows}")));
        assert!(result.starts_with(cause), "{result}");
    }
    let quoted = List::from_text(&format!("{HEADER}\nB1,Golf,4,4,2\nB2,\",500,4,2\nB3,\",6,4,2"));
    assert_eq!(quoted.unwrap_err(), ListError::StrayQuotes("B3".into()));
    assert_eq!(List::from_text("<html><table></table></html>").unwrap_err(), ListError::WebPage);
    assert!(booked(&proposal("L (m),W (m),Fuel\n5,2,Gas\n5,2,Diesel")).contains("petrol or LPG"));
    assert_eq!(proposal("L (m),W (m),Fuel\n5,2,Gas\n5,2,Petrol").bookings[0].lot.power, Some(Power::Gas));
}

#[test]
fn a_status_is_read_as_a_whole() {
    let list = |status: &str| format!("Booking,Qty,L (m),W (m),Status\nB1,10,4.3,1.8,{status}");
    for status in ["Booking cancelled", "取消", "CNCL", "Cancelled by shipper"] {
        assert!(proposal(&list(status)).summary(0).ends_with("0 added, 0 changed, 1 cancelled"), "{status}");
    }
    for status in ["Cancel request refused", "Rolled in from V040", "确认"] {
        assert_eq!(booked(&proposal(&list(status))), "B1=10", "{status}");
    }
    for status in ["Roll over", "Short shipped", "Cancelled/rebooked", "Confirmed then cancelled", "Cancelled 4"] {
        assert_eq!(proposal(&list(status)).unclear_statuses, [status]);
        let choices = Choices { statuses: vec![(status.to_lowercase(), Status::Cancelled)], ..Choices::default() };
        assert_eq!(booked(&propose(&sample_ship(), list(status).as_bytes(), &choices).unwrap()), "B1=0");
    }
}

#[test]
fn headers_are_read_in_five_languages() {
    for header in [
        "订舱号,车型,数量(台),长(mm),宽(mm),高(mm),毛重(kg),装货港,卸货港",
        "订舱号 Booking No,车型 Model,数量 Qty,长 Length (mm),宽 Width (mm),高 Height (mm),毛重 G.W. (kg),POL,POD",
        "予約番号,車名,台数,全長（㎜）,全幅（㎜）,全高（㎜）,車両重量（㎏）,積地,揚地",
        "부킹번호,차종,수량,전장(mm),전폭(mm),전고(mm),중량(kg),선적항,양하항",
        "Buchungsnr.,Fahrzeug,Stückzahl,Länge / Length [mm],Breite [mm],Höhe [mm],Gewicht [kg],Ladehafen,Löschhafen",
    ] {
        let lot =
            &proposal(&format!("{header}\nB1,Saloon,１０台,４３００,1800,1500,1300,Bremerhaven,Baltimore (USBAL)"))
                .bookings[0]
                .lot;
        let read = (lot.full_title(), lot.count, lot.figures_text(), lot.route());
        assert_eq!(
            read,
            ("B1 Saloon".into(), Some(10), "4.30 × 1.80 × 1.50 m, 1.3 t".into(), "BRV/BAL".into()),
            "{header}"
        );
    }
    let short = List::read(&encoding_rs::GBK.encode("Model,L (m),W (m)\n奇瑞,4,2").0).unwrap();
    let read =
        short.in_encoding(encoding_rs::GBK).unwrap().propose(&Choices::default(), &sample_ship(), &Default::default());
    assert_eq!(read.unwrap().bookings[0].lot.title(), "奇瑞");
}

#[test]
fn cargo_facts_and_loaded_figures_are_read() {
    let list = "Booking,Booked,L (m),W (m),Shipper,Kind,IMDG class,UN no,Remarks,Turning radius,VCG,Shut out\n\
B1,20,12,2.5,Alpha,Static,Class 3,UN1263,Keep dry,0,1.9,2";
    let plan = imported(list);
    let lot = &plan.lots[LotIndex(0)];
    assert_eq!(lot.facts_text(), "Alpha · Static · IMDG 3, UN 1263 · Keep dry");
    assert_eq!((lot.turning_radius, lot.vcg, lot.loaded), (Some(0.0), Some(1.9), Some(18)));
    let tally = propose(&plan, b"Booking,Booked,Loaded,Shut out\nB1,20,17,2", &Choices::default()).unwrap();
    assert_eq!(booked(&tally), "D2: 17 loaded and 2 shut out do not agree with 20 booked");
}

#[test]
fn a_second_import_changes_nothing_however_lines_are_numbered() {
    for (list, ids) in [
        (format!("{HEADER}\nB1,Hatch,10,4.3,1.8\nB1,SUV,20,4.7,1.9\n〃,Van,5,5.9,2"), "B1/1=10 B1/2=20 B1/3=5"),
        ("N°,Qty,L (m),W (m)\nS1-01,1,8.3,2.9".into(), "S1-01=1"),
        ("No.,Model,L (m),W (m)\n1,Van,5,2\n2,Van,5,2".into(), "L1=1 L2=1"),
        ("Booking,VIN,Qty,L (m),W (m)\nB1,V1,1,4,2\nB1,V2,1,4,2".into(), "V1=1 V2=1"),
    ] {
        let again = propose(&imported(&list), list.as_bytes(), &Choices::default()).unwrap();
        assert_eq!(booked(&again), ids);
        assert!(again.summary(0).ends_with("0 added, 0 changed, 0 cancelled"), "{list}");
    }
    let plan = imported(&format!("{HEADER}\nB1,Hatch,10,4.3,1.8\nB1,SUV,20,4.7,1.9"));
    let revised = propose(&plan, b"Booking,Model,Qty\nB1,SUV,25", &Choices::default()).unwrap();
    assert_eq!((booked(&revised), revised.absent), ("B1/2=25".into(), vec![LotIndex(0)]));
}

#[test]
fn what_a_workbook_shows_is_what_is_read() {
    let hidden = || workbook(|sheet| _ = sheet.set_row_hidden(2).unwrap());
    let struck =
        || workbook(|sheet| _ = sheet.write_with_format(2, 0, "B2", &Format::new().set_font_strikethrough()).unwrap());
    for marked in [hidden, struck] {
        let with = |hidden_rows| read(marked(), Choices { hidden_rows, ..Choices::default() });
        assert_eq!(with(None), Err(ListError::HiddenRows("row 3".into())));
        assert_eq!(
            [with(Some(HiddenRows::Skip)).unwrap(), with(Some(HiddenRows::Keep)).unwrap()],
            ["B1=10", "B1=10 B2=20"]
        );
    }
    let padded =
        workbook(|sheet| _ = sheet.write_with_format(1, 0, 123, &Format::new().set_num_format("000000")).unwrap());
    assert_eq!(read(padded, Choices::default()).unwrap(), "000123=10 B2=20");

    let two_sheets = |is_hidden| {
        let mut book = workbook(|sheet| _ = sheet.set_hidden(is_hidden));
        let rows = [["订舱号", "数量", "长(m)", "宽(m)"], ["B3", "7", "4.3", "1.8"]];
        book.add_worksheet().set_active(true).write_row_matrix(0, 0, rows).unwrap();
        book
    };
    assert_eq!(read(two_sheets(true), Choices::default()).unwrap(), "B3=7");
    let both = Choices { sheets: vec!["Sheet1".into(), "Sheet2".into()], ..Choices::default() };
    assert_eq!(read(two_sheets(false), both).unwrap(), "B1=10 B2=20 B3=7");
}

#[test]
fn ports_that_the_voyage_lacks_are_offered_in_an_order_that_works() {
    let list = b"L (m),W (m),POL,POD\n4,2,Zeebrugge,USBAL\n4,2,DEBRV,BEZEE";
    let found = propose(&barge(&[]), list, &Choices::default()).unwrap().lacking_ports;
    assert_eq!(found.iter().map(|port: &Port| port.id.as_str()).collect::<Vec<_>>(), ["DEBRV", "BEZEE", "USBAL"]);
}
