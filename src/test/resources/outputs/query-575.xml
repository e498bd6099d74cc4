<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
	<timestamp>Tue Mar  3 08:15:42 2026</timestamp>
	<driver_version>575.57.08</driver_version>
	<cuda_version>12.9</cuda_version>
	<attached_gpus>2</attached_gpus>
	<gpu id="00000000:21:00.0">
		<product_name>NVIDIA H100 NVL</product_name>
		<product_brand>NVIDIA</product_brand>
		<persistence_mode>Enabled</persistence_mode>
		<addressing_mode>Unknown Error</addressing_mode>
		<mig_mode>
			<current_mig>Disabled</current_mig>
			<pending_mig>Enabled</pending_mig>
		</mig_mode>
		<mig_devices>
		</mig_devices>
		<accounting_mode>Disabled</accounting_mode>
		<uuid>GPU-0a1b2c3d-0000-4000-8000-000000000001</uuid>
		<gpu_recovery_action>None</gpu_recovery_action>
		<link_widths>
			<max_link_width>16x</max_link_width>
			<current_link_width>8x</current_link_width>
		</link_widths>
		<clocks_event_reasons>
			<clocks_event_reason_hw_slowdown>Active</clocks_event_reason_hw_slowdown>
			<clocks_event_reason_sw_thermal_slowdown>Not Active</clocks_event_reason_sw_thermal_slowdown>
		</clocks_event_reasons>
		<fb_memory_usage>
			<total>95830 MiB</total>
			<reserved>500 MiB</reserved>
			<used>640 MiB</used>
			<free>94690 MiB</free>
		</fb_memory_usage>
		<bar1_memory_usage>
			<total>131072 MiB</total>
			<reserved>500 MiB</reserved>
			<used>1 MiB</used>
			<free>130571 MiB</free>
		</bar1_memory_usage>
		<compute_mode>Exclusive_Process</compute_mode>
		<ecc_errors>
			<volatile>
				<sram_correctable>1</sram_correctable>
				<sram_uncorrectable_parity>0</sram_uncorrectable_parity>
				<sram_uncorrectable_secded>1</sram_uncorrectable_secded>
				<dram_correctable>120</dram_correctable>
				<dram_uncorrectable>2</dram_uncorrectable>
			</volatile>
			<aggregate>
				<sram_correctable>1</sram_correctable>
				<sram_uncorrectable_parity>0</sram_uncorrectable_parity>
				<sram_uncorrectable_secded>1</sram_uncorrectable_secded>
				<dram_correctable>900</dram_correctable>
				<dram_uncorrectable>16</dram_uncorrectable>
			</aggregate>
		</ecc_errors>
		<temperature>
			<gpu_temp>71 C</gpu_temp>
			<gpu_temp_tlimit>16 C</gpu_temp_tlimit>
		</temperature>
		<remapped_rows>
			<remapped_row_pending>Yes</remapped_row_pending>
			<remapped_row_failure>No</remapped_row_failure>
		</remapped_rows>
		<gpu_power_readings>
			<current_power_limit>310.00 W</current_power_limit>
			<default_power_limit>400.00 W</default_power_limit>
		</gpu_power_readings>
		<module_power_readings>
			<current_power_limit>900.00 W</current_power_limit>
			<default_power_limit>1000.00 W</default_power_limit>
		</module_power_readings>
		<fabric>
			<state>In Progress</state>
			<status>N/A</status>
		</fabric>
		<processes>
			<process_info>
				<pid>5150</pid>
				<type>C</type>
				<process_name>trainer</process_name>
			</process_info>
		</processes>
	</gpu>
	<gpu id="00000000:81:00.0">
		<product_name>NVIDIA H100 NVL</product_name>
		<product_brand>NVIDIA</product_brand>
		<persistence_mode>Enabled</persistence_mode>
		<addressing_mode>Unknown Error</addressing_mode>
		<mig_mode>
			<current_mig>Enabled</current_mig>
			<pending_mig>Enabled</pending_mig>
		</mig_mode>
		<mig_devices>
			<mig_device>
				<index>0</index>
				<fb_memory_usage>
					<total>11008 MiB</total>
					<reserved>500 MiB</reserved>
					<used>12 MiB</used>
					<free>10496 MiB</free>
				</fb_memory_usage>
			</mig_device>
		</mig_devices>
		<accounting_mode>Disabled</accounting_mode>
		<uuid>GPU-0a1b2c3d-0000-4000-8000-000000000002</uuid>
		<gpu_recovery_action>Drain and Reset</gpu_recovery_action>
		<link_widths>
			<max_link_width>16x</max_link_width>
			<current_link_width>8x</current_link_width>
		</link_widths>
		<clocks_event_reasons>
			<clocks_event_reason_hw_slowdown>Active</clocks_event_reason_hw_slowdown>
			<clocks_event_reason_sw_thermal_slowdown>Not Active</clocks_event_reason_sw_thermal_slowdown>
		</clocks_event_reasons>
		<fb_memory_usage>
			<total>95830 MiB</total>
			<reserved>500 MiB</reserved>
			<used>640 MiB</used>
			<free>94690 MiB</free>
		</fb_memory_usage>
		<bar1_memory_usage>
			<total>131072 MiB</total>
			<reserved>500 MiB</reserved>
			<used>1 MiB</used>
			<free>130571 MiB</free>
		</bar1_memory_usage>
		<compute_mode>Exclusive_Process</compute_mode>
		<ecc_errors>
			<volatile>
				<sram_correctable>1</sram_correctable>
				<sram_uncorrectable_parity>0</sram_uncorrectable_parity>
				<sram_uncorrectable_secded>1</sram_uncorrectable_secded>
				<dram_correctable>120</dram_correctable>
				<dram_uncorrectable>2</dram_uncorrectable>
			</volatile>
			<aggregate>
				<sram_correctable>1</sram_correctable>
				<sram_uncorrectable_parity>0</sram_uncorrectable_parity>
				<sram_uncorrectable_secded>1</sram_uncorrectable_secded>
				<dram_correctable>900</dram_correctable>
				<dram_uncorrectable>16</dram_uncorrectable>
			</aggregate>
		</ecc_errors>
		<temperature>
			<gpu_temp>71 C</gpu_temp>
			<gpu_temp_tlimit>16 C</gpu_temp_tlimit>
		</temperature>
		<remapped_rows>
			<remapped_row_pending>Yes</remapped_row_pending>
			<remapped_row_failure>No</remapped_row_failure>
		</remapped_rows>
		<gpu_power_readings>
			<current_power_limit>310.00 W</current_power_limit>
			<default_power_limit>400.00 W</default_power_limit>
		</gpu_power_readings>
		<module_power_readings>
			<current_power_limit>900.00 W</current_power_limit>
			<default_power_limit>1000.00 W</default_power_limit>
		</module_power_readings>
		<fabric>
			<state>In Progress</state>
			<status>N/A</status>
		</fabric>
		<processes>
			<process_info>
				<pid>5150</pid>
				<type>C</type>
				<process_name>trainer</process_name>
			</process_info>
		</processes>
	</gpu>
</nvidia_smi_log>
