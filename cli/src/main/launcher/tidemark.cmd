@echo off
rem Starts Tidemark on Windows. It has no blocks in parentheses, which a path such as "Program Files (x86)" would end.
setlocal EnableExtensions DisableDelayedExpansion
set "ERRORLEVEL="
for %%d in ("%~dp0..") do set "tm_home=%%~fd"

if defined JAVA_HOME goto java_home
set "tm_java="
for %%j in (java.exe) do set "tm_java=%%~$PATH:j"
if defined tm_java goto check_java
>&2 echo tidemark: Java 17 or later is needed. Put java on the PATH, or set JAVA_HOME.
exit /b 3

:java_home
set "tm_java=%JAVA_HOME:"=%"
set "tm_java=%tm_java%\bin\java.exe"
if exist "%tm_java%" goto check_java
>&2 echo tidemark: Java 17 or later is needed, and JAVA_HOME has none: there is no "%tm_java%"
exit /b 3

:check_java
rem This option came with Java 17.
"%tm_java%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1
if %ERRORLEVEL% equ 0 goto run
>&2 echo tidemark: Java 17 or later is needed, and "%tm_java%" is older or does not run. Set JAVA_HOME to a newer one.
exit /b 3

:run
set "tm_jars=%tm_home%\lib\picocli\*;%tm_home%\lib\*;%tm_home%\lib\third-party\*;%tm_home%\lib\hadoop\*"
if not defined TIDEMARK_CLASSPATH goto hadoop
set "tm_more=%TIDEMARK_CLASSPATH:"=%"
set "tm_jars=%tm_jars%;%tm_more%"

:hadoop
if not defined HADOOP_CONF_DIR goto collector
set "tm_more=%HADOOP_CONF_DIR:"=%"
set "tm_jars=%tm_jars%;%tm_more%"

:collector
rem The AWS SDK comes last, so that hadoop-aws runs on the release that was installed with it.
set "tm_jars=%tm_jars%;%tm_home%\lib\aws\*"
rem Java refuses to start with two collectors. Delayed expansion keeps quotes in the options from being parsed.
setlocal EnableDelayedExpansion
set "tm_options=- !JAVA_OPTS! !JAVA_TOOL_OPTIONS! !JDK_JAVA_OPTIONS! !_JAVA_OPTIONS!"
endlocal & set "tm_options=%tm_options:"=%"
set "tm_collector=-XX:+UseSerialGC"
if not "%tm_options:+UseParallelGC=%"=="%tm_options%" set "tm_collector="
if not "%tm_options:+UseG1GC=%"=="%tm_options%" set "tm_collector="
if not "%tm_options:+UseZGC=%"=="%tm_options%" set "tm_collector="
if not "%tm_options:+UseShenandoahGC=%"=="%tm_options%" set "tm_collector="
if not "%tm_options:+UseEpsilonGC=%"=="%tm_options%" set "tm_collector="

"%tm_java%" "@%tm_home%\conf\jvm.options" "@%tm_home%\conf\jvm-21.options" "-XX:CompileCommandFile=%tm_home%\conf\compiler-commands" %tm_collector% %JAVA_OPTS% -cp "%tm_jars%" dev.tidemark.cli.Main %*
exit /b %ERRORLEVEL%
