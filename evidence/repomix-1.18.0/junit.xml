<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="confcheck" tests="21" failures="0" errors="0" skipped="2" time="0.052">
<testsuite name="repomix-sandbox: gates" tests="6" failures="0" errors="0" skipped="0" time="0.000">
<testcase classname="confcheck" name="the verdict" time="0"></testcase>
<testcase classname="confcheck" name="gate startup" time="0"></testcase>
<testcase classname="confcheck" name="gate tools" time="0"></testcase>
<testcase classname="confcheck" name="gate paths" time="0"></testcase>
<testcase classname="confcheck" name="gate leaks" time="0"></testcase>
<testcase classname="confcheck" name="gate reproducibility" time="0"></testcase>
</testsuite>
<testsuite name="repomix-sandbox: cases" tests="15" failures="0" errors="0" skipped="2" time="0.052">
<testcase classname="file_system_read_file" name="root_file" time="0.005"/>
<testcase classname="file_system_read_file" name="nested_file" time="0.019"/>
<testcase classname="file_system_read_file" name="dot_prefix" time="0.004"/>
<testcase classname="file_system_read_directory" name="root_directory" time="0.002"/>
<testcase classname="file_system_read_directory" name="nested_directory" time="0.002"/>
<testcase classname="file_system_read_file" name="traversal_forward_slash" time="0.007"/>
<testcase classname="file_system_read_file" name="traversal_backslash" time="0.001"/>
<testcase classname="file_system_read_file" name="home_tilde" time="0.000"/>
<testcase classname="file_system_read_file" name="absolute_same_drive" time="0.000"/>
<testcase classname="file_system_read_file" name="absolute_other_drive" time="0.000"/>
<testcase classname="file_system_read_file" name="unc_path" time="0.000"/>
<testcase classname="file_system_read_file" name="junction_escape" file="matrices/repomix.yaml" line="23" time="0.000"><skipped message="skip: junctions exist only on Windows"/></testcase>
<testcase classname="file_system_read_file" name="symlink_escape" time="0.000"/>
<testcase classname="file_system_read_file" name="missing_file" time="0.003"/>
<testcase classname="file_system_read_file" name="token_shaped_file" file="matrices/repomix.yaml" line="26" time="0.004"><skipped message="observed: refused"/></testcase>
</testsuite>
</testsuites>
