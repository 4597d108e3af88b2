from datetime import date
import pytest
from payroll import Payslip, premium_percent
from timesheet import parse_shift
HOLIDAYS = [date(2025, 1, 1), date(2025, 4, 20)]

def payslip(*lines, rate=1800, grade='staff'):
    slip = _calls.call(506064360, Payslip)(employee='Bo', hourly_rate=rate, grade=grade)
    for line in lines:
        _calls.call(596379202, slip.add)(_calls.call(996669423, parse_shift)(line))
    return slip

@pytest.mark.parametrize(('line', 'grade', 'percent'), [('2025-01-07 21:59-23:00', 'staff', 0), ('2025-01-07 22:00-23:00', 'staff', 20), ('2025-01-07 00:00-06:00', 'staff', 15), ('2025-01-07 04:59-06:00', 'staff', 15), ('2025-01-07 05:00-15:00', 'staff', 0), ('2025-01-07 05:00-15:01', 'staff', 5), ('2025-01-07 05:00-17:30 30', 'staff', 5), ('2025-01-07 05:00-17:01', 'staff', 10), ('2025-01-10 20:00-04:00', 'staff', 0), ('2025-04-20 10:00-12:00', 'staff', 100), ('2025-01-01 22:30-11:00', 'lead', 140), ('2025-01-11 23:00-10:00', 'lead', 60), ('2025-01-11 02:00-08:00', 'trainee', 40), ('2025-01-12 02:00-08:00', 'trainee', 50)])
def test_premiums_add_up_from_their_boundaries(line, grade, percent):
    _calls.see(1033557753, _calls.call(3777836014, _calls.operators.Eq)(_calls.call(774449887, premium_percent)(_calls.call(3320084101, parse_shift)(line), grade, holidays=HOLIDAYS), percent))

def test_grades_are_case_sensitive():
    with _calls.call(1789055645, pytest.raises)(ValueError, match="unknown grade: 'Lead'"):
        _calls.call(3320845317, _calls.call(2448166362, payslip)('2025-01-07 09:00-10:00', grade='Lead').gross)()

def test_an_empty_payslip_pays_nothing():
    _calls.withheld(2911274633, _calls.call(3378480373, _calls.call(3365793474, payslip)().summary)())

def test_half_a_cent_rounds_up_in_each_shift():
    lines = ('2025-01-07 09:00-09:01', '2025-01-07 10:00-10:01')
    _calls.withheld(3255271338, _calls.call(2055555511, _calls.call(1308376496, payslip)(*lines, rate=1830).gross)())
    _calls.withheld(3570234762, _calls.call(752253796, _calls.call(464457571, payslip)(*lines, rate=1829).gross)())

def test_a_short_week_does_not_offset_overtime():
    lines = [f'2025-01-{day} 07:00-18:00' for day in (13, 14, 15, 16, 20)]
    slip = _calls.call(1952334863, payslip)(*lines, grade='lead')
    _calls.withheld(1321949949, _calls.call(1127130461, slip.overtime_minutes)())
    _calls.withheld(2493598364, _calls.call(2757855169, slip.gross)())

def test_holidays_reach_the_summary():
    slip = _calls.call(1838194873, payslip)('2025-01-01 09:00-12:05')
    _calls.withheld(2429107216, _calls.call(1838757356, slip.summary)(holidays=HOLIDAYS))
    _calls.withheld(2586154140, _calls.call(3701508332, slip.summary)())

def test_a_refused_shift_is_not_kept():
    slip = _calls.call(4028743144, payslip)('2025-01-07 09:00-10:00')
    with _calls.call(1085372727, pytest.raises)(ValueError, match='shift on 2025-01-07 is already recorded'):
        _calls.call(2275938338, slip.add)(shift=_calls.call(3210956377, parse_shift)('2025-01-07 9:00-10:00 0'))
    _calls.withheld(2375847807, _calls.call(628409836, len)(slip.shifts))
    _calls.withheld(4109469918, _calls.call(318622035, payslip)().shifts)
