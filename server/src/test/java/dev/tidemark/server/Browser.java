package dev.tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;
import org.openqa.selenium.support.ui.WebDriverWait;

/** A real Chromium, which all tests share. Whatever looks at the page waits until the page is as expected. */
final class Browser {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("tidemark.browser.patience", 60));

    /** Selenium warns that it has no typed DevTools API for this version. None is used. */
    private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

    private static Browser shared;

    final ChromeDriver driver;
    private final Set<String> origins = new HashSet<>();
    private boolean isOpen;

    private Browser(Path chromium, Path chromedriver) {
        SELENIUM_LOG.setLevel(Level.SEVERE);
        LoggingPreferences logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.SEVERE);
        logs.enable(LogType.PERFORMANCE, Level.ALL);
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1280,900",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", logs);
        options.setExperimentalOption("perfLoggingPrefs", Map.of("enablePage", false));
        // Given both paths, Selenium downloads nothing and reports to nobody.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.toFile())
                        .withTimeout(Duration.ofSeconds(60))
                        .build(),
                options);
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Europe/Paris"));
    }

    /** Skips the test if there is no Chromium, unless {@code -Dtidemark.browser=required}. */
    static Browser shared() {
        if (shared != null) {
            return shared;
        }
        Optional<Path> chromium = find("chromium", "chromium", "chromium-browser", "google-chrome");
        Optional<Path> chromedriver = find("chromedriver", "chromedriver");
        boolean found = chromium.isPresent() && chromedriver.isPresent();
        String missing =
                "chromium and chromedriver are not on the PATH, nor at -Dtidemark.chromium and -Dtidemark.chromedriver";
        if (isRequired()) {
            assertThat(found).withFailMessage(missing).isTrue();
        } else if (!found) {
            System.err.println("The page's tests are skipped: " + missing);
        }
        assumeTrue(found, missing);
        shared = new Browser(chromium.orElseThrow(), chromedriver.orElseThrow());
        Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
        return shared;
    }

    static Optional<Path> find(String property, String... names) {
        String given = System.getProperty("tidemark." + property);
        Stream<Path> candidates = given != null
                ? Stream.of(Path.of(given))
                : Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)));
        return candidates.filter(Files::isExecutable).findFirst();
    }

    /** Lets the browser visit another origin, as it does to sign in. */
    void allow(String origin) {
        origins.add(origin + "/");
    }

    void deleteCookies() {
        driver.manage().deleteAllCookies();
    }

    /** Loads the page anew, even if only the fragment differs. */
    void open(String url) {
        if (isOpen) {
            leave();
        }
        origins.add("http://127.0.0.1:" + URI.create(url.split("#", 2)[0]).getPort() + "/");
        isOpen = true;
        driver.get(url);
        awaitCount("main[aria-busy=false]", 1);
    }

    /** Goes to another address of the open page, as a link does, which is far quicker than loading it anew. */
    void go(String address) {
        driver.executeAsyncScript("""
                const [address, done] = arguments;
                history.pushState(null, "", address);
                new MutationObserver(() => document.querySelector("main[aria-busy=false]") && done())
                    .observe(document.querySelector("main"), {attributes: true});
                dispatchEvent(new Event("hashchange"));""", address);
    }

    /** Gives the window a phone's size, or takes that back. */
    void actAsPhone(boolean phone) {
        driver.executeCdpCommand(
                phone ? "Emulation.setDeviceMetricsOverride" : "Emulation.clearDeviceMetricsOverride",
                phone ? Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", false) : Map.of());
    }

    void preferDark(boolean dark) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
    }

    /** Returns what axe-core finds serious or critical on the page. {@code src/test/page/check} installs it. */
    List<String> accessibilityFaults() throws IOException {
        Path axe = Path.of(
                System.getProperty("tidemark.root"), "server/target/page-tools/node_modules/axe-core/axe.min.js");
        assumeTrue(Files.exists(axe) || isRequired(), "needs axe-core, which server/src/test/page/check installs");
        if (run("return typeof axe").equals("undefined")) {
            driver.executeCdpCommand("Runtime.evaluate", Map.of("expression", Files.readString(axe)));
        }
        List<?> faults = (List<?>) driver.executeAsyncScript("""
                axe.run({preload: false, resultTypes: ["violations"]}).then(
                    ({violations}) => violations.filter(({impact}) => impact === "serious" || impact === "critical")
                        .flatMap(({id, nodes}) => nodes.map((node) => `${location.hash} ${id} ${node.target}: ${node.failureSummary}`)),
                    (error) => [String(error)]).then(arguments[0]);""");
        return faults.stream().map(String::valueOf).toList();
    }

    private static boolean isRequired() {
        return "required".equals(System.getProperty("tidemark.browser"));
    }

    /** Leaves the page, which must have asked no other host for anything, and have logged no error. */
    void leave() {
        boolean wasOpen = isOpen;
        isOpen = false;
        driver.get("about:blank");
        List<String> errors = errors();
        List<String> requested = driver.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(event -> event.contains("Network.requestWillBeSent\""))
                .map(event -> Served.parse(event).get("message"))
                .map(event -> event.at("/params/request/url").asText().replaceFirst("//[^/]*@", "//"))
                .toList();
        assertThat(errors).as("the console's errors").isEmpty();
        // Chromium draws its own date picker's icon from a data: URL, and starts on pages of its own.
        assertThat(requested)
                .filteredOn(url -> !url.matches("(?s)(data|chrome|chrome-untrusted):.*"))
                .allMatch(url -> origins.stream().anyMatch(url::startsWith));
        if (wasOpen) {
            assertThat(requested).as("the log of requests").anyMatch(url -> url.endsWith("/ui/main.js"));
        }
    }

    private List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Takes off the console a refusal that the test has provoked. */
    void awaitRefusal(int status) {
        awaitError("status of " + status);
    }

    void awaitError(String part) {
        List<String> errors = new ArrayList<>();
        await(() -> {
            errors.addAll(errors());
            assertThat(errors).isNotEmpty();
        });
        assertThat(errors).allMatch(error -> error.contains(part));
    }

    /** Runs an assertion until it holds. */
    void await(Runnable assertion) {
        new WebDriverWait(driver, PATIENCE, Duration.ofMillis(25))
                .ignoring(AssertionError.class, StaleElementReferenceException.class)
                .until(unused -> {
                    assertion.run();
                    return true;
                });
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    List<String> texts(String selector) {
        List<?> texts =
                (List<?>) run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector);
        return texts.stream().map(String::valueOf).toList();
    }

    /** Waits until the matching elements, together, hold all these texts. */
    void awaitText(String selector, String... parts) {
        await(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
    }

    void awaitTexts(String selector, String... whole) {
        await(() -> assertThat(texts(selector)).as(selector).containsExactly(whole));
    }

    void awaitCount(String selector, int count) {
        await(() -> assertThat(texts(selector)).as(selector).hasSize(count));
    }

    void awaitAddress(String ending) {
        await(() -> assertThat(driver.getCurrentUrl()).endsWith(ending));
    }

    /** Clicks the first matching element that holds a text. */
    void click(String selector, String text) {
        await(() -> {
            Object element = run(
                    "return [...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]))",
                    selector,
                    text);
            assertThat(element).as(selector + " with " + text).isNotNull();
            ((WebElement) element).click();
        });
    }

    void type(String selector, CharSequence... keys) {
        awaitCount(selector, 1);
        driver.findElement(By.cssSelector(selector)).sendKeys(keys);
    }

    /** Presses keys wherever the focus is. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Puts text where the focus is, all at once. */
    void paste(String text) {
        driver.executeCdpCommand("Input.insertText", Map.of("text", text));
    }
}
