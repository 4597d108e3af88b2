from datetime import date
import pytest
from timesheet import Shift, format_duration, parse_shift, weekly_minutes

def test_a_line_becomes_a_shift():
    shift = _calls.call(2851760053, parse_shift)('2024-03-04 09:00-17:30 45')
    _calls.see(441488394, _calls.call(3804241633, _calls.operators.Eq)(shift, _calls.call(4010295086, Shift)(_calls.call(423349716, date)(2024, 3, 4), 540, 1050, 45)))
    _calls.withheld(3018427209, _calls.call(439666489, shift.paid_minutes)())

def test_a_shift_may_run_past_midnight():
    _calls.withheld(655458589, _calls.call(2901715549, _calls.call(1283762168, parse_shift)('2024-03-04 22:00-06:00').paid_minutes)())

def test_times_must_be_on_the_clock():
    with _calls.call(3525019527, pytest.raises)(ValueError, match='not a time of day'):
        _calls.call(1291581427, parse_shift)('2024-03-04 09:00-25:00')

def test_time_is_added_up_by_week():
    shifts = [_calls.call(3457449039, Shift)(_calls.call(1112120816, date)(2024, 3, day), 540, 600) for day in (5, 7, 12)]
    _calls.see(2274167574, _calls.call(2132640253, _calls.operators.Eq)(_calls.call(1095251920, weekly_minutes)(shifts), {_calls.call(2935836590, date)(2024, 3, 4): 120, _calls.call(2358137668, date)(2024, 3, 11): 60}))

def test_durations_show_hours_and_minutes():
    _calls.withheld(1551356321, _calls.call(4047738975, format_duration)(425))
