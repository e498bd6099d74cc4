@echo off
rem Runs runnerprobe on Windows.
setlocal EnableExtensions DisableDelayedExpansion

set "RUNNERPROBE_JAR=%~dp0..\lib\runnerprobe.jar"
if not exist "%RUNNERPROBE_JAR%" goto no_jar

if not exist "%~dp0..\runtime\bin\java.exe" goto no_runtime
"%~dp0..\runtime\bin\java.exe" -XX:TieredStopAtLevel=1 "-XX:AOTCache=%~dp0..\lib\runnerprobe.aot" -cp "%RUNNERPROBE_JAR%" dev.runnerprobe.cli.Main %*
exit /b %ERRORLEVEL%

:no_runtime
set "RUNNERPROBE_JAVA=java"
if defined JAVA_HOME set "RUNNERPROBE_JAVA=%JAVA_HOME:"=%\bin\java.exe"

rem The first line reads: openjdk version "17.0.15". Java 8 calls itself 1.8.
set "RUNNERPROBE_MAJOR="
for /f "tokens=2,3" %%a in ('call "%RUNNERPROBE_JAVA%" -version 2^>^&1') do if "%%a"=="version" for /f "delims=.-+" %%v in ("%%~b") do set "RUNNERPROBE_MAJOR=%%v"
if not defined RUNNERPROBE_MAJOR goto no_java
if %RUNNERPROBE_MAJOR% LSS 17 goto old_java

"%RUNNERPROBE_JAVA%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -jar "%RUNNERPROBE_JAR%" %*
exit /b %ERRORLEVEL%

:no_jar
echo runnerprobe: lib\runnerprobe.jar is missing. Keep the unpacked folder whole. 1>&2
exit /b 2

:no_java
echo runnerprobe: Java was not found. Install Java 17 or later, or set JAVA_HOME to it. 1>&2
exit /b 2

:old_java
echo runnerprobe: this Java is too old. Install Java 17 or later, or set JAVA_HOME to it. 1>&2
exit /b 2
