use std::io::Write;

use deckplan::import::bookings::{Choices, Field, ListError};
use deckplan::import::{LengthUnit, WeightUnit};
use deckplan::model::*;

use crate::support::*;

fn read(text: &str) -> Result<Vec<Lot>, String> {
    read_with(text.as_bytes(), &Choices::default())
}

/// The lots, or the first thing that is wrong.
fn read_with(bytes: &[u8], choices: &Choices) -> Result<Vec<Lot>, String> {
    let proposal = propose(&sample_ship(), bytes, choices).map_err(|error| error.to_string())?;
    proposal.faults.first().map_or(Ok(()), |fault| Err(fault.to_string()))?;
    Ok(proposal.bookings.into_iter().map(|booking| booking.lot).collect())
}

fn figures(text: &str) -> (u32, f64, f64, Option<f64>) {
    let lot = read(text).unwrap_or_else(|error| panic!("{text}: {error}")).remove(0);
    (lot.count.unwrap(), lot.length, lot.width, lot.weight)
}

#[test]
fn five_spellings_of_one_list_give_the_same_lots() {
    let clean = propose(&sample_ship(), &fixture_bytes("clean.csv"), &Choices::default()).unwrap();
    assert_eq!(clean.summary(0), "17 lots, 3,736 units, 7,772.2 t: 17 added, 0 changed, 0 cancelled");
    for name in ["excel-europe.csv", "units-in-cells.txt", "workbook.xlsx", "workbook.xls"] {
        assert_eq!(
            propose(&sample_ship(), &fixture_bytes(name), &Choices::default()).unwrap().bookings,
            clean.bookings,
            "{name}"
        );
    }
}

#[test]
fn faulty_rows_are_named_by_their_cells_however_lines_end() {
    for (ending, blank) in [("\n", 0), ("\r\n", 0), ("\r\n", 2), ("\n", 1), ("\r", 1)] {
        let text = String::from_utf8(fixture_bytes("faulty.csv"))
            .unwrap()
            .replace('\r', "")
            .replacen('\n', &"\n".repeat(1 + blank), 1)
            .replace('\n', ending);
        let proposal = propose(&sample_ship(), text.as_bytes(), &Choices::default()).unwrap();
        let cells: Vec<_> = proposal.faults.iter().map(|fault| fault.cell.clone()).collect();
        assert_eq!(
            (cells, proposal.bookings.len()),
            ([("D", 19), ("I", 20), ("C", 21)].map(|(column, row)| format!("{column}{}", row + blank)).into(), 17)
        );
    }
}

#[test]
fn a_revised_list_keeps_what_it_lacks_and_a_skipped_row_cancels_nothing() {
    let mut plan = sample_voyage();
    lot_mut(&mut plan, 0).axle_load = Some(0.8);
    let revised = propose(&plan, &fixture_bytes("revised.csv"), &Choices::default()).unwrap();
    let changes: Vec<_> = revised.bookings.iter().flat_map(|booking| &booking.changes).collect();
    assert_eq!(changes, ["count 600 to 540", "count 560 to 680", "height 3.16 to 3.56"]);
    revised.apply(&mut plan, &revised.absent);
    assert_eq!(
        (plan.lots[LotIndex(0)].axle_load, plan.lots[LotIndex(11)].count, plan.lots[LotIndex(17)].weight),
        (Some(0.8), Some(0), None)
    );

    let short = propose(&plan, b"Booking;Qty\nbk-4101;10\nBK-4102;many\n", &Choices::default()).unwrap();
    assert_eq!(
        (&short.bookings[0].changes[..], short.absent.first()),
        (&["count 540 to 10".to_owned()][..], Some(&LotIndex(2)))
    );
}

#[test]
fn units_and_separators_are_read_from_what_the_file_shows() {
    let car = (2, 4.284, 1.789, Some(1.3));
    for text in [
        "Qty,Length (mm),Width (mm),Weight (kg)\n2,\"4,284\",\"1,789\",\"1,300\"",
        "Qty;Length (m);Width (m);Weight (t)\n2;4,284;1,789;1,3",
        "Qty;Length;Width;Weight\n2;4 284;1'789;1.300,0",
        "Qty,Length,Width,Weight\n2,428.4,178.9,1.3",
        "QTY|LengthMM|width_mm|Total weight in kg\n2|4284|1789|2600",
        "Qty,Length,Width,Weight\n,m,m,t\n2,4.284,1.789,1.3",
        "Confirmed units,Max length (m),Overall width (m),Kerb wt (kg),Max load\n2,4.284,1.789,1300,480",
        "Qty,Dimensions (mm),,,Weight (kg),\n,L,W,H,Unit,Total\n2,4284,1789,1456,1300,2600",
        ",Dimensions (mm),,,\nQty,L,W,H,Weight (t)\n2,4284,1789,1456,1.3",
        "Pcs;Dims (LxWxH) cm;Weight kg\n2;428,4 x 178,9 x 145,6;1300",
        "Qty;Dimensions (W x H x L) mm;Weight kg\n2;1789x1456x4284;1300",
        "Qty,Length (m),Width (m),Weight (t)\npcs,m,m,t\n2,4.284,1.789,1.3",
        "Qty,Dimensions,Weight\n2,4284×1789 mm,1.3 t",
        "sep=;\nNumber of seats;Units;L;W;Unit weight;Total weight;Power\n5;2;4.284 m;1789mm;1.3t;2.6t;110\nTotal;2",
    ] {
        assert_eq!(figures(text), car, "{text}");
    }
    assert_eq!(figures("Length,Width\n14,6"), (1, 4.2672, 1.8288, None));
    assert_eq!(figures("Length;Width\n19' 4\";6 ft 8 in"), (1, 5.8928, 2.032, None));
    assert_eq!(figures("Qty,L (m),W (m),Weight (t)\n600,4.28,1.79,780"), (600, 4.28, 1.79, Some(1.3)));
    assert_eq!(figures("Qty,L,W,H,Gross weight (kg)\n3,428,179,146,3900").3, Some(1.3));
    assert_eq!(figures("Qty,Name,L (m),W (m),H (m),Weight (t)\n5,Forklift,3,1.2,2.05,4.2").3, Some(4.2));
    assert_eq!(figures("Qty,Name,L (m),W (m),H (m),Weight (t)\n3,Skid steer,3.6,1.8,2,3.5").3, Some(3.5));
    assert_eq!(read("L (mm),W (mm)\n4000,2000\nDimensions in mm").unwrap().len(), 1);
    let with_a_word = propose(&sample_ship(), b"L (m),W (m)\n4,2\napprox 4,2", &Choices::default()).unwrap();
    assert_eq!((with_a_word.bookings[0].lot.height, with_a_word.faulty_rows()), (None, 1));
    assert_eq!(read("Qty,L (m),W (m)\n1,4,2\nQty,L (m),W (m)\n1,5,2").unwrap().len(), 2);
    assert_eq!(figures("Qty,L (m),W (m)\n\"1,200\",4.28,1.79").0, 1_200);
}

#[test]
fn what_is_ambiguous_or_wrong_is_named() {
    for (text, message) in [
        ("L (m),W (m),Weight\n4.3,1.8,2900", "it could be kg or lb"),
        ("L,W\n400,100", "states no length unit"),
        ("Qty;L (m);W (m)\n1.000;4;2", "A2: \"1.000\" is ambiguous"),
        ("L (m),W (m),H (m)\n4,28,1,79,1,46", "more cells than the header"),
        ("Ref,L (m),W (m)\nA,4,2\na,4,2", "A3: booking a is in row 2 too"),
        ("L (m),W (m),Weight (t)\n4,2,1300", "C2: 1300 t is not a possible weight"),
        ("L (m),W (m),POL,POD\n4,2,USBAL,DEBRV", "D2: the discharge port DEBRV is not after"),
        ("Name,L (m),W (m)\n\"Van,4,2\nCar,4,2\n", "row 2: a quotation mark"),
        ("L,W,H,Weight (t)\n24,5.6,4.8,140", "it could be m or ft"),
        ("L,W,H\n1.79,4.28,1.46", "it could be m or ft"),
        ("L (m),W (m),H (m)\n4,2,1.5\nL (m),H (m),W (m)\n9,3.5,2.5", "row 3 is a header with other columns than row 1"),
        ("L (m),W (m),H\n4,2,0", "C2: 0 is not a possible height"),
        ("Name,Size\nCar,4", "no column for the width"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(message), "{text}: {error}");
    }
    let (length_unit, weight_unit) = (Some(LengthUnit::In), Some(WeightUnit::Lb));
    let choices =
        Choices { columns: vec![(Field::Length, Some("size".into()))], length_unit, weight_unit, ..Choices::default() };
    let lot = read_with(b"Size,W,Weight\n170,70,2900", &choices).unwrap().remove(0);
    assert_eq!((lot.id.as_str(), lot.length, lot.weight), ("L1", 4.318, Some(1.315418)));
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let mut package = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        package.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        package.write_all(text.as_bytes()).unwrap();
    }
    package.finish().unwrap().into_inner()
}

#[test]
fn an_ods_file_is_read_and_one_that_would_fill_memory_is_refused() {
    let row = |cells: [&str; 2], repeats: u32| {
        let cell = |text| {
            format!(
                r#"<table:table-cell office:value-type="string" table:number-columns-repeated="{repeats}"><text:p>{text}</text:p></table:table-cell>"#
            )
        };
        format!(
            r#"<table:table-row table:number-rows-repeated="{repeats}">{}</table:table-row>"#,
            cells.map(cell).concat()
        )
    };
    let list = |repeats| ods(&(row(["Length (m)", "Width (m)"], 1) + &row(["4,5", "1,8"], repeats)));
    assert_eq!(read_with(&list(1), &Choices::default()).unwrap()[0].length, 4.5);
    assert!(read_with(&list(5_000), &Choices::default()).unwrap_err().contains("10,000,000 cells"));
}

#[test]
fn two_sheets_of_bookings_are_asked_about() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, length) in [("Monday", 4.0), ("Tuesday", 5.0)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["L (m)", "W (m)"]).unwrap().write_row(1_000_000, 0, [length, 2.0]).unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    assert!(matches!(propose(&sample_ship(), &bytes, &Choices::default()), Err(ListError::SeveralSheets(_))));
    assert_eq!(
        read_with(&bytes, &Choices { sheets: vec!["tuesday".into()], ..Choices::default() }).unwrap()[0].length,
        5.0
    );
}

#[test]
fn what_is_not_read_or_not_said_is_named() {
    let list =
        b"Ref,Planned,Status,L,W (m),H (m),Weight (t),POD\nA,200,Firm,4300,1.8,1.4,13,USBAL\nB,5,,4300,1.8,,1.3,";
    assert_eq!(
        propose(&sample_ship(), list, &Choices::default()).unwrap().remarks,
        [
            "2 rows with no quantity: a new lot is one unit, and a known one keeps its count.",
            "Columns not used: \"Planned\".",
            "Told from the figures: length in mm.",
            "Unusual weight for the size: A.",
            "New lots lack: height (1 lot), load port, discharge port (1 lot), power type."
        ]
    );
}

#[test]
fn a_list_by_vin_is_not_booked_again_by_its_booking_numbers() {
    let mut plan = sample_ship();
    propose(&plan, b"VIN,Booking,L (m),W (m)\nV1,B1,4,2\nV2,B1,4,2", &Choices::default())
        .unwrap()
        .apply(&mut plan, &[]);
    let revised = propose(&plan, b"VIN,Booking,L (m),W (m)\nV1,B1,4,2", &Choices::default());
    assert_eq!(
        revised.unwrap_err().to_string(),
        "both \"VIN\" and \"Booking\" could be the booking number; choose one"
    );
}

#[test]
fn a_cancelled_line_books_nothing_and_vins_tell_the_lines_of_one_booking_apart() {
    let lots = read("Ref,Status,Qty,L (m),W (m)\nA,Firm,200,4,2\nB,CANCELLED,100,4,2").unwrap();
    assert_eq!([lots[0].count, lots[1].count], [Some(200), Some(0)]);
    let lots = read("VIN,Booking,L (m),W (m)\nV1,B-77,4,2\nV2,B-77,4,2").unwrap();
    assert_eq!([&lots[0].id, &lots[1].id], ["V1", "V2"]);
}

#[test]
fn a_merged_port_holds_for_each_row_and_a_merged_quantity_is_a_fault() {
    let with_merged = |column: u16, text: &str| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        let rows = [["POL", "Qty", "L (m)", "W (m)"], ["DEBRV", "3", "4", "2"], ["BEZEE", "7", "5", "2"]];
        sheet
            .write_row_matrix(0, 0, rows)
            .unwrap()
            .merge_range(1, column, 2, column, text, &Default::default())
            .unwrap();
        read_with(&workbook.save_to_buffer().unwrap(), &Choices::default())
    };
    assert_eq!(with_merged(0, "GBSOU").unwrap()[1].load.as_deref(), Some("GBSOU"));
    assert!(with_merged(1, "10").unwrap_err().starts_with("B3: the cell is merged"));
}

#[test]
fn a_heading_spans_only_the_columns_from_its_own_second_row_on() {
    let lots = read_with(&fixture_bytes("two-row-header.csv"), &Choices::default()).unwrap();
    let figures = lots.iter().map(|lot| (lot.count.unwrap(), lot.length, lot.height, lot.weight, lot.axle_load));
    assert!(
        figures.eq([(20, 4.28, Some(1.46), Some(1.3), Some(0.8)), (0, 5.8928, Some(1.9558), Some(2.1), Some(1.2))])
    );
}
